import { createRequire } from "node:module";

const serve = createRequire(import.meta.url)("./serve.cjs");

test("runs loopspec's programs", () => serve(vi, globalThis));
