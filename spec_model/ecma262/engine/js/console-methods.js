// The methods of a console: https://console.spec.whatwg.org/
//
// The model and every harness use this file, so that their logs agree. It runs in any engine. Each
// method calls `print(args, how)`. `how` has the group's `indent`, and may have a `stream` other
// than standard output, or a `style` that consoles do not agree on.
(function () {
  "use strict";
  const { apply } = Reflect;
  const { unshift } = Array.prototype;

  // `stopwatch()` gives a function that gives the milliseconds since, as text.
  return (print, stopwatch) => {
    const counts = { __proto__: null };
    const timers = { __proto__: null };
    let indents = { indent: "" };

    const out = (args, style) => void print(args, { indent: indents.indent, style });
    const err = (args, style) => void print(args, { indent: indents.indent, style, stream: "err" });
    // What some consoles have a remark about.
    const remark = () => void print([], { stream: "remark" });
    const after = (first, args) => (apply(unshift, args, [first]), args);

    function group(...args) {
      if (args.length) out(args);
      else remark();
      indents = { indent: `${indents.indent}  `, outer: indents };
    }

    function time(label, args) {
      if (!timers[label]) remark();
      else out(after(`${label}: ${timers[label]()}`, args), "duration");
    }

    return {
      log: (...args) => out(args),
      info: (...args) => out(args),
      debug: (...args) => out(args),
      warn: (...args) => err(args),
      error: (...args) => err(args),
      dirxml: (...args) => out(args),
      dir: (item) => out([item], "value"),
      table: (data) => out([data], "table"),
      trace(...args) {
        if (typeof args[0] === "string") args[0] = `Trace: ${args[0]}`;
        else after(args.length ? "Trace:" : "Trace", args);
        err(args, "trace");
      },
      assert(condition, ...args) {
        if (condition) return;
        if (typeof args[0] === "string") args[0] = `Assertion failed: ${args[0]}`;
        else after("Assertion failed", args);
        err(args, "assertion");
      },
      count(label = "default") {
        label = `${label}`;
        counts[label] = (counts[label] ?? 0) + 1;
        out([`${label}: ${counts[label]}`]);
      },
      countReset(label = "default") {
        counts[`${label}`] = 0;
        remark();
      },
      group,
      groupCollapsed: group,
      groupEnd: () => void (indents = indents.outer ?? indents),
      time(label = "default") {
        label = `${label}`;
        if (timers[label]) remark();
        else timers[label] = stopwatch();
      },
      timeLog: (label = "default", ...args) => time(`${label}`, args),
      timeEnd(label = "default") {
        label = `${label}`;
        time(label, []);
        timers[label] = undefined;
      },
      clear: remark,
      profile: remark,
      profileEnd: remark,
      timeStamp() {},
    };
  };
});
