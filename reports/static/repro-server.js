// A page loads its files, and above all its modules, only from a server.
const TYPES = { html: "text/html", css: "text/css", json: "application/json" };
const server = require("node:http").createServer((request, response) => {
  const name = require("node:querystring").unescape(request.url.split("?")[0].slice(1));
  if (!Object.hasOwn(files, name)) return response.writeHead(404).end();
  const ending = name ? name.split(".").pop() : "html";
  const type = /^[cm]?js$/.test(ending) ? "text/javascript" : (TYPES[ending] ?? "text/plain");
  response.writeHead(200, { "Content-Type": `${type}; charset=utf-8` });
  response.end(files[name].join("\n"));
});
server.listen(0, "127.0.0.1", () => {
  console.log(`Open http://127.0.0.1:${server.address().port}/ and read its console.`);
});
