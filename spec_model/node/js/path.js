// https://nodejs.org/docs/v24.19.0/api/path.html: what scripts name their files with.
// A result is an open value, since even its separators depend on the system.

const { factsOf } = realm;
const split = realm.primordials.uncurry(String.prototype.split);
const { invalidArgument } = realm.require("node/js/partial.js");
const paths = realm.require("node/js/paths.js");

function textOf(part) {
  const facts = factsOf(part);
  const text = facts && !facts.unknown ? facts.value : realm.exact(part);
  if (typeof text !== "string") throw invalidArgument("A path must be a string");
  return text;
}

function normalize(path) {
  const root = path[0] === "/" ? "/" : "";
  const names = split(path, "/");
  let result = "";
  let ups = 0;
  for (let i = names.length - 1; i >= 0; i--) {
    if (names[i] === "" || names[i] === ".") continue;
    if (names[i] === "..") ups++;
    else if (ups) ups--;
    else result = result ? `${names[i]}/${result}` : names[i];
  }
  for (; !root && ups; ups--) result = result ? `../${result}` : "..";
  return root + result || ".";
}

function join(...parts) {
  if (parts.length === 1 && paths.isOwn(parts[0])) return parts[0];
  let path = "";
  for (let i = 0; i < parts.length; i++) {
    const text = textOf(parts[i]);
    path += path && text ? `/${text}` : text;
  }
  const normal = normalize(path);
  return paths.other(path[path.length - 1] === "/" && normal !== "/" ? `${normal}/` : normal);
}

function resolve(...parts) {
  if (paths.isOwn(parts[parts.length - 1])) return parts[parts.length - 1];
  let path = "";
  for (let i = parts.length - 1; path[0] !== "/"; i--) {
    const text = textOf(i < 0 ? paths.cwd() : parts[i]);
    if (text) path = `${text}/${path}`;
  }
  return paths.other(normalize(path));
}

return { join, resolve };
