// The viewer's picker: the orders, what sets the chosen one apart, and its choices and errors.

/** `go` is called with the part of the view that the reader asks to change. */
function orderPicker(trace, go) {
  const MOST_OTHERS = 4;

  const radios = trace.orders.map(({ log, late }, order) => {
    const radio = Object.assign(element("input"), { type: "radio", name: "order" });
    radio.addEventListener("change", () => go({ order }));
    const lines = sequence(log);
    // Lines on which all orders agree fade, so that the differences stand out.
    [...lines.children].forEach((line, at) => {
      const common = trace.orders.every((other) => other.log[at] === log[at]);
      line.classList.toggle("common", common && trace.orders.length > 1);
    });
    const tag = late && element("span.tag.known", "late timer");
    byId("orders").append(element("label", radio, element("b", `${order + 1}`), lines, tag));
    return radio;
  });
  const rival = byId("against");
  rival.addEventListener("change", () => go({ against: Number(rival.value) }));

  function jump(step) {
    const button = element("button", `Step ${step + 1}`);
    button.addEventListener("click", () => go({ step }));
    return button;
  }

  function choiceRow({ step, taken }, others) {
    const passed = others.slice(0, MOST_OTHERS).join("; ") + (others[MOST_OTHERS] ? "; …" : "");
    const instead = passed && element("span.muted", ` rather than ${passed}`);
    return element("li", jump(step), element("span", element("b", taken), instead));
  }

  /** The first line at which two logs differ, in words. */
  function firstDifference(log, other) {
    const at = (log.length > other.length ? log : other).findIndex((_, i) => log[i] !== other[i]);
    if (at < 0) return false;
    const line = (lines) => (at < lines.length ? element("code", lines[at]) : "missing");
    return element(
      "li.muted",
      element(
        "span",
        `Printed line ${at + 1} is `,
        line(log),
        " here, and ",
        line(other),
        " there.",
      ),
    );
  }

  function showParting(number, against) {
    const [order, other] = [trace.orders[number], trace.orders[against]];
    byId("apart").hidden = !other;
    if (!other) return;
    const rest = [...trace.orders.keys()].filter((each) => each !== number);
    rival.replaceChildren(...rest.map((each) => new Option(`order ${each + 1}`, each)));
    rival.value = against;
    const own = order.choices[order.partings[against]];
    const theirs = other.choices[other.partings[number]];
    const rows = [
      own && choiceRow(own, theirs ? [theirs.taken] : own.others),
      firstDifference(order.log, other.log),
    ];
    byId("decisive").replaceChildren(...rows.filter(Boolean));
  }

  return function show({ order: number, against }, steps) {
    const { choices, notes } = trace.orders[number];
    radios[number].checked = true;
    showParting(number, against);

    const list = byId("choices");
    list.hidden = choices.length === 0;
    list.querySelector("summary").textContent = `${counted(choices.length, "choice")} on the way`;
    list.querySelector("ul").replaceChildren(...choices.map((it) => choiceRow(it, it.others)));

    const rows = notes.map((note, error) => {
      const step = steps.findIndex(({ action }) => action.error === error);
      return element("li.note.failed", step >= 0 && jump(step), element("p", note));
    });
    byId("errors").replaceChildren(...rows);
  };
}
