// Where the script is, and where Node is and was started. Each is an open value.

const FOLDER = "/stand-in-folder";
const other = (value) => realm.open("path", value, { isLong: true, cause: "a file's path" });
let own, folder, cwd, execPath;
return {
  dirname: () => (folder ??= realm.open("path", FOLDER, { isLong: true })),
  filename: () => (own ??= realm.open("path", `${FOLDER}/program.js`, { isLong: true })),
  isOwn: (path) => own !== undefined && path === own,
  cwd: () => (cwd ??= other(FOLDER)),
  execPath: () => (execPath ??= other("/stand-in-node")),
  other,
};
