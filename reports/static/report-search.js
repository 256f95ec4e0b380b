// Searching results for any text that they show.

/** The results that hold every word and "quoted phrase": first those whose closed row does. */
function search(results, query, targets) {
  // Backticks mark code, and are not shown.
  const folded = (...texts) => texts.flat(Infinity).join("\n").replaceAll("`", "").toLowerCase();
  const terms = [...folded(query).matchAll(/"([^"]+)"(?!\S)|\S+/g)].map(
    ([word, phrase]) => phrase ?? word,
  );
  if (!terms.length) return results;

  function inRow({ name, title, label, change, cause, target }) {
    return folded(name, title, label, change?.label, cause?.title, targets[target]);
  }

  function inProgram({ parts, clicks }) {
    return folded(clicks, ...parts.map(({ name, text }) => [name, text]));
  }

  function inDetail(result) {
    const { rule, diagnosis = [], spec = [], seen = [] } = result;
    const printed = ({ reason, log, nearest } = {}) => [reason, log, nearest];
    return folded(
      [result, result.change?.old, ...seen].map(printed),
      [result.excuse, result.note, result.expected, result.rules, result.stderr, result.rerun],
      [rule?.name, rule?.text],
      diagnosis.map(({ name, text, browsers }) => [name, text, browsers]),
      spec.map(({ text }) => text),
    );
  }

  const [first, rest] = [[], []];
  for (const result of results) {
    const row = (result.rowText ??= inRow(result));
    const missing = terms.filter((term) => !row.includes(term));
    const isInside = (term) =>
      (result.program.text ??= inProgram(result.program)).includes(term) ||
      (result.detailText ??= inDetail(result)).includes(term);
    if (missing.every(isInside)) (missing.length ? rest : first).push(result);
  }
  return [...first, ...rest];
}
