// A table of candidates, trends or key expressions.
const ROWS_AT_ONCE = 25;
const MENUS = ["group", "trend", "pattern", "listed", "complete"];
const WHOLE_NUMBERS = ["rank", "count", "documents"];

function explanation(reasons) {
  const side = (title, sign) => {
    const own = reasons.filter(([, points]) => sign * points > 0);
    return own.length > 0 && html("div", {}, html("b", {}, title), html("ul", {}, own.map(([term, points]) =>
      html("li", {}, `${data.reasons[term][sign > 0 ? 0 : 1]} (${sign > 0 ? "+" : "−"}${Math.abs(points).toFixed(1)})`))));
  };
  return html("div", { class: "columns reasons" }, side("What raised its score", 1), side("What lowered it", -1));
}

function showTable(name, { columns, rows, targets, meanings, lines = {}, variants = {}, reasons = {} }) {
  const section = byId(`${name}s`), body = html("tbody", {}), state = listState(name, show);
  const pages = pager(state, name, ROWS_AT_ONCE, section);
  const cell = (index, column) => rows[index][columns.indexOf(column)];
  const isText = columns.map((_, n) => rows.some((row) => typeof row[n] === "string"));
  const kind = (n) => (isText[n] ? columns[n] : "number");
  const menus = MENUS.filter((column) => columns.includes(column));
  let searchable;

  function expander(index) {
    const summary = summariesByName.get(targets[index]);
    if (!lines[index] && !reasons[index] && !summary) return cell(index, "expression");
    let more;
    return button(cell(index, "expression"), ({ currentTarget: toggle }) => {
      more ??= html("tr", { class: "examples" }, html("td", { colspan: columns.length + 1 }, html("div", {},
        reasons[index] && explanation(reasons[index]),
        html("ul", { class: "lines" }, (lines[index] ?? []).map((line) => lineItem(asLine(line)))),
        summary && link({ expression: summary.expression }, "Its usages"))));
      if (more.isConnected) more.remove();
      else toggle.closest("tr").after(more);
      toggle.setAttribute("aria-expanded", more.isConnected);
    }, { "aria-expanded": false });
  }

  function content(index, n) {
    const value = rows[index][n];
    if (columns[n] === "expression") return [expander(index), variants[index] && html("small", {}, variants[index])];
    if (value === null || isText[n]) return value;
    const digits = WHOLE_NUMBERS.includes(columns[n]) || Math.abs(value) >= 100 ? 0 : 2;
    return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  }

  // A sort is a column's name, with a minus for the largest first.
  const sorted = () => (columns.includes(state.get("sort").replace(/^-/, "")) ? state.get("sort") : "rank");
  const headers = columns.map((column, n) => html("th", { scope: "col", class: kind(n) }, button(column.replaceAll("_", " "), () => {
    const [first, second] = isText[n] || column === "rank" ? [column, `-${column}`] : [`-${column}`, column];
    state.set({ sort: sorted() === first ? second : first });
  })));

  function show() {
    const [query, column] = [folded(state.get("search")), sorted().replace(/^-/, "")];
    const wanted = menus.map((each) => [each, state.get(each)]).filter(([, value]) => value);
    if (query) searchable ??= rows.map((_, i) => `${folded(cell(i, "expression"))} ${folded(variants[i] ?? "")}`);
    const matching = [...rows.keys()].filter((index) =>
      (!query || searchable[index].includes(query)) && wanted.every(([each, value]) => cell(index, each) === value));
    matching.sort(ordering((index) => cell(index, column), column === sorted()));
    headers.forEach((header, n) => header.setAttribute("aria-sort",
      columns[n] !== column ? "none" : column === sorted() ? "ascending" : "descending"));
    refill(body, pages.page(matching).map((index) => html("tr", {},
      html("td", { class: "picking" }, pickBox(targets[index], cell(index, "expression"))),
      columns.map((_, n) => html("td", { class: kind(n) }, content(index, n))))));
  }

  const choices = (column) => distinct(rows.map((_, i) => cell(i, column))).filter(Boolean).map((value) => [value, `${column}: ${value}`]);
  refill(byId(`${name}-view`),
    html("div", { class: "controls" }, state.search(`Search the ${name}s`),
      menus.map((column) => state.choice(column, column, [["", `${column}: any`], ...choices(column)]))),
    pages.count,
    scrolling(html("table", { id: `${name}-table` },
      html("thead", {}, html("tr", {}, html("th", { class: "picking", scope: "col" }, "pick"), headers)), body)),
    pages.buttons,
    html("details", { class: "meanings" }, html("summary", {}, "What the columns mean"),
      html("dl", {}, columns.map((column, n) => [html("dt", {}, column.replaceAll("_", " ")), html("dd", {}, meanings[n])]))));
  show();
}
