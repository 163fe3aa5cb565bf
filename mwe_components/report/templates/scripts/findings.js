// The list of traced expressions.
const FINDINGS_AT_ONCE = 20;
const FINDING_ORDERS = {
  "": ["Strongest first", (summary) => summary.number, true],
  onset: ["Earliest onset first", (summary) => summary.onsetDate, true],
  recent: ["Latest onset first", (summary) => summary.onsetDate, false],
  frequent: ["Most frequent first", (summary) => summary.occurrences, false],
  alphabet: ["A to Z", (summary) => summary.title, true],
};
data.summaries.forEach((summary, index) => (summary.number = index + 1));
const summariesByName = new Map(data.summaries.map((summary) => [summary.expression, summary]));

const badge = (summary) => summary.labels.map((text) => html("span", { class: `verdict ${text}` }, text));
const sentences = (summary, lead = {}) => [
  html("p", lead, `${summary.headline} ${summary.certainty}`),
  html("p", { class: "remarks" }, summary.remarks.join(" ")),
];

function matchingFindings() {
  const { get } = listState("finding"), query = folded(get("search"));
  const [, key, ascending] = Object.hasOwn(FINDING_ORDERS, get("sort")) ? FINDING_ORDERS[get("sort")] : FINDING_ORDERS[""];
  return data.summaries
    .filter((summary) => [summary.title, summary.expression].some((text) => folded(text).includes(query))
      && ["", ...summary.labels].includes(get("verdict")))
    .sort(ordering(key, ascending));
}

function findingCard(summary) {
  const typical = (usage, n) => usage.typical.length > 0 && html("li", { style: `--usage: ${colour(n)}` },
    html("span", { class: "source" }, html("b", {}, key(n), usageLabel(summary, usage.name)), asLine(usage.typical[0]).date),
    quote(asLine(usage.typical[0])));
  return html("li", { class: "card finding" },
    html("div", {},
      html("h3", {}, pickBox(summary.expression, summary.title),
        link({ expression: summary.expression }, summary.title, { id: `finding-${summary.number}`, dir: "auto" }), badge(summary)),
      sentences(summary)),
    data.dated && smallChart(summary),
    html("ul", { class: "lines" }, summary.usages.map(typical)));
}

function showFindings() {
  const state = listState("finding", show), list = html("ol", { id: "finding-list" });
  const pages = pager(state, "finding", FINDINGS_AT_ONCE, byId("findings"));
  function show() {
    refill(list, pages.page(matchingFindings()).map(findingCard));
  }
  const verdicts = distinct(data.summaries.flatMap((summary) => summary.labels)).map((text) => [text, text]);
  refill(byId("finding-view"),
    html("div", { class: "controls" },
      state.search("Search the findings"),
      state.choice("verdict", "Verdict", [["", "All verdicts"], ...verdicts]),
      state.choice("sort", "Order", Object.entries(FINDING_ORDERS).map(([value, [text]]) => [value, text]))),
    pages.count, list, pages.buttons);
  show();
  // Paper has no pages to turn, so it gets all that match.
  window.onbeforeprint = () => {
    const matching = matchingFindings();
    refill(list, matching.map(findingCard));
    pages.count.value = `${number(matching.length)} of ${counted(data.summaries.length, "finding")}`;
  };
  window.onafterprint = show;
}
