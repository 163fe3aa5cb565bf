// A reader's picks and corrections. The picks belong to the corpus, and the corrections to this fit.
const picks = remembered(`mwe picks ${data.corpusKey}`);
const edits = remembered(`mwe edits ${data.fitKey}`);

function pickBox(key, form) {
  function toggle({ target }) {
    if (target.checked) picks.set(key, form);
    else picks.delete(key);
    for (const box of document.querySelectorAll(".pick")) box.checked = picks.has(box.value);
    picks.save();
  }
  return html("input", {
    type: "checkbox", class: "pick", value: key, checked: picks.has(key), "aria-label": `Pick ${form}`, onchange: toggle,
  });
}

// An edit renames a usage, or moves a line. Usages that get one name are merged.
const nameKey = (summary, usage) => JSON.stringify([summary.expression, usage]);
const lineKey = (summary, line) => JSON.stringify([summary.expression, line.id, line.start]);
const editsOf = (summary) => [...edits].filter(([key]) => JSON.parse(key)[0] === summary.expression);
const nameOf = (summary, usage) => edits.get(nameKey(summary, usage)) ?? usage;
const usageOf = (summary, line) => edits.get(lineKey(summary, line))?.usage ?? line.usage;
const inWords = (name) => (/^\d+$/.test(name) ? `usage ${name}` : name === data.rejected ? name : `“${name}”`);
const usageLabel = (summary, usage) => capital(inWords(nameOf(summary, usage)));

// The fitted usages, and then those that the reader added.
function usagesOf(summary) {
  const moved = editsOf(summary).map(([, edit]) => edit.usage).filter((usage) => usage && usage !== data.rejected);
  return distinct([...summary.usages.map((usage) => usage.name), ...moved]);
}

function rename(summary, usage, name) {
  if (name && name !== usage && name !== data.rejected) edits.set(nameKey(summary, usage), name);
  else edits.delete(nameKey(summary, usage));
  edits.save();
}

function move(summary, line, usage) {
  if (usage === line.usage) edits.delete(lineKey(summary, line));
  else edits.set(lineKey(summary, line), { ...line, usage });
  edits.save();
}

// Typical lines tell the refit which usage has which name. A row without a usage only names a target.
function exampleRows(summary) {
  const own = editsOf(summary), rows = new Map();
  const add = (line, source) => rows.set(line.text || lineKey(summary, line), [
    summary.expression, line.id, line.start, nameOf(summary, line.usage), source, line.text,
    line.match && line.left + line.match + line.right,
  ]);
  if (own.length) summary.usages.flatMap((usage) => usage.typical.map(asLine)).forEach((line) => add(line, "typical"));
  summary.examples.forEach((line) => add(line, "earlier"));
  own.filter(([, edit]) => edit.usage).forEach(([, line]) => add(line, "corrected"));
  return rows.size ? [...rows.values()] : summary.hasLines ? [[summary.expression]] : [];
}

function downloadExamples() {
  const columns = ["expression", "id", "start", "usage", "source", "text", "line"];
  const rows = data.summaries.flatMap(exampleRows).map((row) => columns.map((_, n) => row[n]));
  downloadTable("corrections.csv", columns, rows);
}

function showWork() {
  const discard = (entries, noun) => html("details", { class: "discard" },
    html("summary", {}, "Discard…"),
    button(`Discard all ${noun}s`, () => {
      entries.clear();
      entries.save();
      navigate();
    }));
  byId("work-link").hidden = byId("work").hidden = !picks.size && !edits.size;
  byId("work-link").textContent = `Your work (${picks.size + edits.size})`;
  refill(byId("work"),
    html("h2", {}, "Your work"),
    picks.size > 0 && html("div", { class: "card" },
      html("h3", {}, counted(picks.size, "pick")),
      html("p", { class: "words" }, [...picks.values()].map((form) => html("span", { dir: "auto" }, form))),
      button("Download picks.csv", () => downloadTable("picks.csv", ["expression", "form"], [...picks])),
      html("p", {}, "To trace them:"), html("pre", {}, data.commands.picks), discard(picks, "pick")),
    edits.size > 0 && html("div", { class: "card" },
      html("h3", {}, counted(edits.size, "correction")),
      html("p", { class: "words" }, data.summaries.filter((summary) => editsOf(summary).length).map((summary) =>
        html("span", {}, link({ expression: summary.expression }, summary.title)))),
      button("Download corrections.csv", downloadExamples),
      html("p", {}, "The charts and verdicts follow them after a refit:"), html("pre", {}, data.commands.refit),
      discard(edits, "correction")),
    html("p", { class: "note" }, "This browser keeps your work. To keep it anywhere else, download it."));
}
