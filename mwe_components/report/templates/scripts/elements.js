// Corpus text enters the page only as text nodes, through these functions.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const distinct = (values) => [...new Set(values)];
const collator = new Intl.Collator(undefined, { numeric: true });
// A search reads only letters and digits, so "don't" finds "do n't".
const folded = (text) => text.normalize("NFKD").replace(/[^\p{L}\p{N}]/gu, "").toUpperCase();

const flat = (children) => children.flat(Infinity).filter((child) => child || child === 0);
const refill = (element, ...children) => element.replaceChildren(...flat(children));

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (name.startsWith("aria-") || value !== false) element.setAttribute(name, value);
  }
  refill(element, children);
  return element;
}

const html = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const button = (text, onclick, more = {}) => html("button", { type: "button", onclick, ...more }, text);

// Each choice is a value and its text.
const menu = (choices, chosen, attributes) =>
  html("select", attributes, choices.map(([value, text]) =>
    html("option", { value, selected: String(value) === chosen }, text)));

// Empty cells come last in either direction.
function ordering(key, ascending) {
  return (i, j) => {
    const [a, b] = [key(i) ?? null, key(j) ?? null];
    if (a === null || b === null) return (a === null) - (b === null);
    const order = typeof a === "string" ? collator.compare(a, b) : a - b;
    return ascending ? order : -order;
  };
}
