// The report's data, with objects in place of the numbers by which its parts refer to each other.

function readReport() {
  const { targets, causes, results, programs, texts, coloured } = JSON.parse(
    byId("data").textContent,
  );

  /** How the address names a result or a cause. Commas are for lists of these. */
  const key = (name, target) =>
    (targets.length > 1 ? `${name}@${targets[target]}` : name).replaceAll(",", ";");

  for (const program of programs) {
    program.parts = (program.parts ?? []).map(([name, number]) => ({
      name,
      text: texts[number],
      markup: coloured[number],
    }));
  }
  for (const cause of causes) {
    cause.key = key(cause.title, cause.target);
    cause.examples = cause.examples.map((number) => results[number]);
  }
  for (const result of results) {
    result.key = key(result.name, result.target);
    result.program = programs[result.program];
    result.cause = causes[result.cause];
  }
  return { targets, causes, results };
}

const isFailure = ({ standing }) => standing === "failed" || standing === "known";
const isJudged = ({ standing }) => standing !== "undecided" && standing !== "unjudged";
const failsTheRun = ({ standing, change }) =>
  ["failed", "unexpected", "undecided"].includes(standing) || change?.tone === "failed";
