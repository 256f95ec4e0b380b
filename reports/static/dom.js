// Written by loopspec.
"use strict";

const byId = (id) => document.getElementById(id);

/** An element from "tag.class.class". Strings become text, never markup; false is left out. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

/** Addresses are vetted when the page is made: one that is not for the web arrives empty. */
function link(url, text) {
  return url ? Object.assign(element("a", text), { href: url }) : element("span", text);
}

/** Text in which only `code` has a meaning. */
function prose(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", part) : part));
}

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** A log on one line. */
function sequence(log, limit = 40) {
  const shown = log.slice(0, limit).map((line) => element("li", line));
  if (log.length > limit) shown.push(element("li.aside", `${log.length - limit} more`));
  return element("ol.sequence", log.length ? shown : element("li.aside", "prints nothing"));
}

/** Calls `start` once the document is parsed, if it has an element with this id. */
function whenPresent(id, start) {
  document.addEventListener("DOMContentLoaded", () => byId(id) && start());
}
