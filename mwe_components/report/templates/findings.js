const FINDINGS_AT_ONCE = 20;
const badge = (summary) => html("span", { class: `verdict ${summary.verdict}` }, summary.verdict);
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const summaryLink = (index, text, more = {}) => html("a", { href: `#expression-${index + 1}`, ...more }, text);
const sentences = (summary, lead = {}) => [
  html("p", lead, `${summary.headline} ${summary.certainty}`),
  html("p", { class: "remarks" }, summary.remarks.join(" ")),
];

function findingCard([index, summary]) {
  return html("li", { class: "card finding" },
    html("div", {},
      html("h3", {}, summaryLink(index, summary.title, { id: `finding-${index + 1}`, dir: "auto" }), badge(summary)),
      sentences(summary)),
    smallChart(summary));
}

function setUpFindings() {
  const [search, verdict, list, more] = ["finding-search", "verdict", "finding-list", "more-findings"].map(byId);
  let matching;
  function extend() {
    const shown = list.children.length;
    list.append(...matching.slice(shown, shown + FINDINGS_AT_ONCE).map(findingCard));
    more.hidden = list.children.length === matching.length;
    byId("finding-count").value = `${number(list.children.length)} of ${number(matching.length)}`;
    return list.children[shown];
  }
  function filter() {
    const query = folded(search.value.trim());
    matching = [...data.summaries.entries()].filter(([, summary]) =>
      folded(summary.title).includes(query) && ["", summary.verdict].includes(verdict.value));
    list.replaceChildren();
    extend();
  }
  offer(verdict, data.summaries.map((summary) => summary.verdict));
  search.oninput = verdict.onchange = filter;
  more.onclick = () => extend().querySelector("a").focus();
  filter();
}

function numbersTable(summary) {
  const row = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  const frequencies = totals(summary, "frequency");
  return html("details", {},
    html("summary", {}, "The numbers"),
    html("div", { class: "scroll", tabindex: 0 }, html("table", {},
      row("th", ["Period from", ...summary.usages.map((usage) => capital(usage.label)), summary.unit]),
      summary.attested.map((period, i) => row("td", [
        data.periods[period], ...summary.usages.map((usage) => estimate(usage, i)), number(frequencies[i]),
      ])))));
}

function usageCard(summary, usage, n) {
  const lines = (title, chosen) => chosen.length > 0 && [html("h3", {}, title), concordance(chosen)];
  const absence = usage.typical.length
    ? `No line belongs to this usage with a probability of ${data.confident} or more.`
    : "No lines were kept for this usage. Name the expression with --target to have them labelled.";
  return html("section", { class: "card usage", style: `--usage: ${colour(n)}` },
    html("h2", {}, key(n), capital(usage.label), n === summary.changed && badge(summary),
      html("span", { class: "eyebrow" }, counted(usage.count, "occurrence"))),
    html("p", { class: "words" }, usage.words.map((word) => html("span", { dir: "auto" }, word))),
    lines("Earliest confident lines", usage.earliest) || (usage.count > 0 && html("p", { class: "note" }, absence)),
    lines("Most typical lines", usage.typical));
}

function showSummary(index) {
  const summary = data.summaries[index];
  const chart = html("div", {});
  const file = (kind) => html("a", { href: `figures/${encodeURIComponent(summary.figure)}.${kind}` }, kind.toUpperCase());
  const neighbour = (other, text) => data.summaries[other] && summaryLink(other, text);
  const title = html("h1", { tabindex: -1 }, html("bdi", {}, summary.title), badge(summary));
  byId("summary").replaceChildren();
  filled(byId("summary"), {}, [
    html("nav", { class: "steps", "aria-label": "Expressions" },
      html("a", { href: `#finding-${index + 1}` }, "← All findings"),
      neighbour(index - 1, "Previous"), neighbour(index + 1, "Next")),
    html("header", {},
      html("p", { class: "eyebrow" }, `${counted(summary.occurrences, "occurrence")} in ${counted(summary.documents, "document")}`),
      title,
      sentences(summary, { class: "lead" })),
    html("div", { class: "card" },
      html("div", { class: "legend" }, summary.usages.map((usage, n) => html("span", {}, key(n), capital(usage.label)))),
      chart,
      numbersTable(summary),
      summary.figure && html("p", { class: "note" }, "For print: ", file("svg"), " or ", file("png"))),
    summary.usages.map((usage, n) => usageCard(summary, usage, n)),
  ]);
  window.onresize = () => chart.replaceChildren(largeChart(summary, chart.clientWidth));
  window.onresize();
  window.scrollTo(0, 0);
  title.focus({ preventScroll: true });
}

// The address names what is shown, so that Back, bookmarks and shared links work.
function navigate() {
  const index = Number(/^#expression-(\d+)$/.exec(location.hash)?.[1]) - 1;
  const summary = data.summaries[index];
  const returning = byId("overview").hidden;
  byId("overview").hidden = Boolean(summary);
  byId("summary").hidden = !summary;
  document.title = `${summary?.title ?? "Multiword expressions"}: report`;
  window.onresize = null;
  if (summary) showSummary(index);
  else if (returning && location.hash) {
    const target = byId(location.hash.slice(1)) ?? byId("findings");
    target.scrollIntoView();
    target.focus({ preventScroll: true });
  }
}

if (byId("findings")) setUpFindings();
window.onhashchange = navigate;
navigate();
