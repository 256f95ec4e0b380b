const printed = [];
for (const method of ["log", "info", "debug", "warn", "error"]) {
  console[method] = (...values) => {
    const text = values.map(String).join(" ");
    printed.push(...text.split("\n"));
    print(text);
  };
}
setTimeout(() => verdict(printed), test.wait);
