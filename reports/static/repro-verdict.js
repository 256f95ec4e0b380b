const print = console.log.bind(console);

const verdict = (printed) => {
  // A word such as <time> stands for any value.
  const pattern = (line) => line.replace(/[^\w <>]/g, "\\$&").replace(/<\w+>/g, ".+");
  const isPrinted = (order) =>
    order.length === printed.length &&
    order.every((line, at) => new RegExp(`^${pattern(line)}$`).test(printed[at]));
  if (test.permitted ? test.permitted.some(isPrinted) : !isPrinted(test.forbidden)) {
    return print("PASS");
  }
  print("FAIL");
  throw new Error(`This order is not permitted: ${JSON.stringify(printed)}`);
};
