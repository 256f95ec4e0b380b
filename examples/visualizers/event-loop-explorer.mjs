// Event Loop Explorer works out a list of steps from a script's syntax, and then animates them.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { serve } from "./serve.mjs";

const SIMULATOR = "src/utils/getSimulationSteps/getSimulationSteps.ts";

// It shows a dialog before it throws on what it has not implemented.
globalThis.window = { confirm() {} };

await serve(SIMULATOR, async (folder, require) => {
  // The checkout's own Vite reads its TypeScript.
  const { runnerImport } = await import(pathToFileURL(require.resolve("vite")));
  const { module } = await runnerImport(path.join(folder, SIMULATOR), { root: folder });

  return (script) => {
    try {
      const steps = module.getSimulationSteps(script);
      const printing = steps.filter((step) => step.type === "push" && step.queue === "console");
      return { log: printing.map((step) => step.value) };
    } catch (error) {
      return { status: "unsupported", reason: error.message };
    }
  };
});
