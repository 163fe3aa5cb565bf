// One line of a corpus, with its citation.
const asLine = ([id, date, period, start, usage, probability, left, match, right, ...fields]) =>
  ({ id, date, period, start, usage, probability, left, match, right, fields });
const quote = ({ left, match, right }) =>
  html("span", { class: "quote", dir: "auto" }, left, html("mark", {}, match), right);
const isDoubtful = (line) => line.probability !== null && line.probability < data.confident;
const details = (line) => data.fields.flatMap((name, n) => (line.fields[n] ? [`${name}: ${line.fields[n]}`] : []));

function citation(line) {
  const text = (line.left + line.match + line.right).replace(/\s+/g, " ").trim();
  return `“${text}” (${[line.date || "undated", ...details(line), line.id].join("; ")})`;
}

function copyButton(line) {
  async function copy({ target }) {
    try {
      await navigator.clipboard.writeText(citation(line));
      target.textContent = "Copied";
    } catch { // the browser refused, so the reader copies it
      const text = html("span", { class: "citation" }, citation(line));
      target.replaceWith(text);
      getSelection().selectAllChildren(text);
    }
  }
  return button("Copy citation", copy, { class: "small" });
}

function lineItem(line, { title, controls, usage } = {}) {
  return html("li", { style: usage >= 0 && `--usage: ${colour(usage)}` },
    html("span", { class: "source" }, title && html("em", {}, title), html("b", {}, line.date || "undated"), line.id),
    html("div", {}, quote(line),
      html("div", { class: "about" },
        details(line).length > 0 && html("span", { class: "fields", dir: "auto" }, details(line).join(" · ")),
        line.probability !== null && html("span", { class: isDoubtful(line) && "doubtful" },
          `${isDoubtful(line) ? "doubtful: " : ""}${Math.floor(100 * line.probability)}% sure`),
        controls, copyButton(line))));
}

// A line of a traced expression, with a menu that moves it to another usage.
function labelledLine(summary, line, title, refresh) {
  const usages = usagesOf(summary), current = usageOf(summary, line);
  let fresh = usages.length + 1;
  while (usages.some((usage) => [usage, nameOf(summary, usage)].includes(String(fresh)))) fresh += 1;
  // Merged usages are one choice.
  const named = new Map([...usages, current].map((usage) => [nameOf(summary, usage), usage]));
  const choices = distinct([...named.values(), data.rejected]).map((usage) => [usage, usageLabel(summary, usage)]);
  const select = menu([...choices, [fresh, "A new usage"]], current, {
    class: "small", "aria-label": "Usage of this line", "data-line": `${title ?? ""}${lineKey(summary, line)}`,
    onchange({ target }) {
      move(summary, line, target.value);
      refresh();
      [...document.querySelectorAll("[data-line]")].find((each) => each.dataset.line === target.dataset.line)?.focus();
    },
  });
  const controls = [select, current !== line.usage && html("span", { class: "edited" }, "corrected")];
  // A line cannot be more or less sure of the only usage.
  const shown = summary.usages.length > 1 ? line : { ...line, probability: null };
  return lineItem(shown, { title, controls, usage: summary.usages.findIndex((usage) => usage.name === current) });
}
