// The script protocol, for a visualizer in the folder that the variable CHECKOUT names.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import readline from "node:readline";

// Both visualizers print their own debugging, and stdout is for the protocol.
console.log = () => {};

/** `load(folder, require)` gives a function from a script to `{ log }` or `{ status, reason }`. */
export async function serve(landmark, load) {
  let run;

  async function hello() {
    // This process starts beside the target file, and PWD is where the user is.
    const folder = path.resolve(process.env.PWD ?? "", process.env.CHECKOUT ?? "");
    if (!existsSync(path.join(folder, landmark))) {
      return { error: `${folder} has no ${landmark}. Set CHECKOUT to the visualizer's folder.` };
    }
    const require = createRequire(path.join(folder, "package.json"));
    try {
      run = await load(folder, require);
    } catch (error) {
      const [cause] = error.message.split("\n");
      return { error: `${cause}. Are the packages of ${folder} installed?` };
    }
    return { version: require("./package.json").version };
  }

  for await (const line of readline.createInterface({ input: process.stdin })) {
    const { type, id, script } = JSON.parse(line);
    const answer =
      type === "hello"
        ? { type, format: 1, ...(await hello()) }
        : { type: "result", id, log: [], ...(await run(script)) };
    process.stdout.write(JSON.stringify(answer) + "\n");
  }
}
