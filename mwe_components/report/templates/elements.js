// Corpus text enters the page only as text nodes, through these functions.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
// A search ignores letter case, accents, and the kind of apostrophe, space or hyphen.
const folded = (text) =>
  text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("’", "'").replace(/[-‐‑]/g, " ").toUpperCase();

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function offer(select, values) {
  select.append(...[...new Set(values)].map((value) => html("option", {}, value)));
}

function concordance(lines) {
  const line = ([date, id, left, match, right]) =>
    html("li", {},
      html("span", { class: "source" }, html("b", {}, date || "undated"), id),
      html("span", { class: "quote", dir: "auto" }, left, html("mark", {}, match), right));
  return html("ul", { class: "lines" }, lines.map(line));
}
