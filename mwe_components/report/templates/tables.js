const ROWS_AT_ONCE = 25;
const TEXT_COLUMNS = ["expression", "pattern", "rivals", "listed", "trend", "first", "established", "replaces"];
const WHOLE_COLUMNS = ["rank", "count", "documents"];
const MEANINGS = {
  score: "The default order, which combines the evidence",
  npmi: "How strongly the words attract each other, from −1 to 1",
  log_likelihood: "The evidence that the words go together (G²)",
  m_z: "How far the candidate stands out from its rivals",
  log_ratio: "The later frequency over the earlier, as a power of two",
  compositionality: "How much its contexts resemble those of its words",
};

// A table of candidates or of trends. Its menu chooses among the values of one column.
function setUpTable(item, menuColumn, { columns, rows, lines, variants = {} }) {
  const [search, menu, table, previous, next] =
    [`${item}-search`, menuColumn, `${item}-table`, `previous-${item}s`, `next-${item}s`].map(byId);
  const [EXPRESSION, MENU] = ["expression", menuColumn].map((name) => columns.indexOf(name));
  const searchable = rows.map((row) => folded(row[EXPRESSION]));
  const mentions = (index, query) => searchable[index].includes(query) || folded(variants[index] ?? "").includes(query);
  const traced = new Map(data.summaries.map((summary, index) => [folded(summary.expression), index]));
  const kind = (name) => (TEXT_COLUMNS.includes(name) ? name : "number");
  const collator = new Intl.Collator();
  const order = [...rows.keys()];
  let matching, start;

  function expander(index) {
    const summary = traced.get(searchable[index]);
    let examples;
    function toggle({ currentTarget: button }) {
      examples ??= html("tr", { class: "examples" }, html("td", { colspan: columns.length },
        concordance(lines[index] ?? []), summary !== undefined && summaryLink(summary, "Its usages over time")));
      if (examples.isConnected) examples.remove();
      else button.closest("tr").after(examples);
      button.setAttribute("aria-expanded", examples.isConnected);
    }
    return html("button", { type: "button", "aria-expanded": false, onclick: toggle }, rows[index][EXPRESSION]);
  }

  function content(index, column) {
    const [name, value] = [columns[column], rows[index][column]];
    if (column === EXPRESSION && (lines[index] || traced.has(searchable[index]))) return expander(index);
    if (value === null || TEXT_COLUMNS.includes(name)) return value;
    return value.toLocaleString("en", { minimumFractionDigits: WHOLE_COLUMNS.includes(name) ? 0 : 2 });
  }

  function show(first) {
    start = first;
    const shown = matching.slice(start, start + ROWS_AT_ONCE);
    table.tBodies[0].replaceChildren(...shown.map((index) =>
      html("tr", {}, columns.map((name, column) => html("td", { class: kind(name) }, content(index, column),
        column === EXPRESSION && variants[index] && html("small", {}, variants[index]))))));
    previous.disabled = start === 0;
    next.disabled = start + shown.length === matching.length;
    byId(`${item}-count`).value = shown.length
      ? `${number(start + 1)}–${number(start + shown.length)} of ${number(matching.length)}`
      : `No ${item} on this page matches`;
  }

  function filter() {
    const query = folded(search.value.trim());
    matching = order.filter((index) =>
      mentions(index, query) && ["", rows[index][MENU]].includes(menu.value));
    show(0);
  }

  // Measures start from the largest, and empty cells always come last.
  function sort(column) {
    const headers = [...table.tHead.rows[0].cells];
    const isText = TEXT_COLUMNS.includes(columns[column]);
    const was = headers[column].getAttribute("aria-sort");
    const ascending = was ? was === "descending" : isText || columns[column] === "rank";
    const compare = isText ? collator.compare : (a, b) => a - b;
    order.sort((i, j) => {
      const [a, b] = [rows[i][column], rows[j][column]];
      return (a === null) - (b === null) || (ascending ? compare(a, b) : compare(b, a)) || i - j;
    });
    for (const header of headers) header.removeAttribute("aria-sort");
    headers[column].setAttribute("aria-sort", ascending ? "ascending" : "descending");
    filter();
  }

  table.tHead.rows[0].append(...columns.map((name, column) =>
    html("th", { scope: "col", class: kind(name), title: MEANINGS[name] ?? "" },
      html("button", { type: "button", onclick: () => sort(column) }, name))));
  offer(menu, rows.map((row) => row[MENU]));
  search.oninput = menu.onchange = filter;
  previous.onclick = () => show(start - ROWS_AT_ONCE);
  next.onclick = () => show(start + ROWS_AT_ONCE);
  sort(0);
}

if (data.trends) setUpTable("trend", "trend", data.trends);
if (data.candidates) setUpTable("candidate", "pattern", data.candidates);
