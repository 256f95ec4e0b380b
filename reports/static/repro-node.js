// The program gets a process of its own, since how that ends is part of the test.
const fs = require("node:fs");
const folder = fs.mkdtempSync(`${require("node:os").tmpdir()}/order-`);
const file = `${folder}/${test.file}`;
fs.writeFileSync(file, test.program.join("\n"));
const words = globalThis.Deno ? ["run", "-A", file] : [file];
const options = { encoding: "utf8", env: { ...process.env, NO_COLOR: "1" }, timeout: 60000 };
const { stdout } = require("node:child_process").spawnSync(process.execPath, words, options);
fs.rmSync(folder, { recursive: true });
print(stdout.trimEnd());
verdict(stdout ? stdout.replace(/\n$/, "").split("\n") : []);
