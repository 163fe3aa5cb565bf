// All of an expression's lines. They are compressed, and opened only when they are shown.
const LINES_AT_ONCE = 30, LONGEST_MENU = 300;
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
const LINE_ORDERS = {
  "": ["Earliest first", (line) => line.date || null, true],
  latest: ["Latest first", (line) => line.date || null, false],
  doubtful: ["Least certain first", (line) => line.probability, true],
  certain: ["Most certain first", (line) => line.probability, false],
  before: ["By the words before", (line) => (line.before ??= wordsOf(line.left).slice(-3).reverse().join(" ")), true],
  after: ["By the words after", (line) => (line.after ??= wordsOf(line.right).slice(0, 3).join(" ")), true],
};

async function linesOf(summary) {
  const bytes = Uint8Array.from(atob(summary.packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(stream).json()).map(asLine);
}

function concordance(summary, lines, refresh) {
  const section = html("section", { id: "concordance", class: "card", tabindex: -1 });
  const [controls, list] = [html("div", { class: "controls" }), html("ul", { class: "lines" })];
  const state = listState("line", show), pages = pager(state, "line", LINES_AT_ONCE, section);
  const fields = data.fields.map((name, n) => [n, name, distinct(lines.map((line) => line.fields[n]))])
    .filter(([, name, values]) => values.length > 1 && (values.length <= LONGEST_MENU || name === data.by));
  const searchable = (line) => (line.searchable ??= folded([line.left, line.match, line.right, line.id, ...line.fields].join(" ")));

  function show() {
    const [query, usage, period] = [folded(state.get("search")), state.get("usage"), state.get("period")];
    const wanted = fields.map(([n]) => [n, state.get(`field${n}`)]).filter(([, value]) => value);
    const [, key, ascending] = Object.hasOwn(LINE_ORDERS, state.get("sort")) ? LINE_ORDERS[state.get("sort")] : LINE_ORDERS[""];
    const matching = lines.filter((line) =>
      (!usage || nameOf(summary, usageOf(summary, line)) === nameOf(summary, usage))
      && (!period || data.periods[line.period] === period)
      && wanted.every(([n, value]) => (line.fields[n].trim() || data.noValue) === value)
      && (!query || searchable(line).includes(query)));
    refill(list, pages.page(matching.sort(ordering(key, ascending))).map((line) => labelledLine(summary, line, null, refresh)));
  }

  function draw() {
    const same = (values) => values.map((value) => [value, value]);
    const usages = [...usagesOf(summary), data.rejected].map((usage) => [usage, usageLabel(summary, usage)]);
    const periods = summary.attested.map((period) => [data.periods[period], `From ${data.periods[period]}`]);
    refill(controls,
      state.search("Search the lines"),
      state.choice("usage", "Usage", [["", "All usages"], ...usages]),
      data.dated && state.choice("period", "Period", [["", "All periods"], ...periods]),
      fields.map(([n, name, values]) => state.choice(`field${n}`, name,
        [["", `Any ${name}`], ...same(distinct(values.map((value) => value.trim() || data.noValue)).sort(collator.compare))])),
      state.choice("sort", "Order", Object.entries(LINE_ORDERS).map(([value, [text]]) => [value, text])));
    show();
  }

  // The chart and the table of groups choose lines too.
  function choose(filter) {
    const cleared = Object.fromEntries(["search", "usage", "period", ...fields.map(([n]) => `field${n}`)].map((name) => [name, ""]));
    state.set({ ...cleared, ...filter });
    draw();
    section.scrollIntoView();
    section.focus({ preventScroll: true });
  }

  const missing = lines.length < summary.lineCount && html("p", { class: "note" },
    `This page has room for ${number(lines.length)} of the ${number(summary.lineCount)} lines, drawn at random. occurrences.csv has them all.`);
  refill(section, html("h2", {}, "Lines"), missing, controls, pages.count, list, pages.buttons);
  return { section, draw, choose };
}
