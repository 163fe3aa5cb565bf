const FINDINGS_AT_ONCE = 20;
const badge = (story) => html("span", { class: `verdict ${story.verdict}` }, story.verdict);
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const storyLink = (index, text, more = {}) => html("a", { href: `#expression-${index + 1}`, ...more }, text);
const sentences = (story, lead = {}) => [
  html("p", lead, `${story.headline} ${story.certainty}`),
  html("p", { class: "remarks" }, story.remarks.join(" ")),
];

function findingCard([index, story]) {
  return html("li", { class: "card finding" },
    html("div", {},
      html("h3", {}, storyLink(index, story.expression, { id: `finding-${index + 1}`, dir: "auto" }), badge(story)),
      sentences(story)),
    smallChart(story));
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
    matching = [...data.stories.entries()].filter(([, story]) =>
      folded(story.expression).includes(query) && ["", story.verdict].includes(verdict.value));
    list.replaceChildren();
    extend();
  }
  offer(verdict, data.stories.map((story) => story.verdict));
  search.oninput = verdict.onchange = filter;
  more.onclick = () => extend().querySelector("a").focus();
  filter();
}

function numbersTable(story) {
  const row = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  const frequencies = totals(story, "frequency");
  return html("details", {},
    html("summary", {}, "The numbers"),
    html("div", { class: "scroll", tabindex: 0 }, html("table", {},
      row("th", ["Period from", ...story.usages.map((usage) => capital(usage.label)), story.unit]),
      story.attested.map((period, i) => row("td", [
        data.periods[period], ...story.usages.map((usage) => estimate(usage, i)), number(frequencies[i]),
      ])))));
}

function usageCard(story, usage, n) {
  const lines = (title, chosen) => chosen.length > 0 && [html("h3", {}, title), concordance(chosen)];
  const absence = usage.typical.length
    ? `No line belongs to this usage with a probability of ${data.confident} or more.`
    : "No lines were kept for this usage. Name the expression with --target to have them labelled.";
  return html("section", { class: "card usage", style: `--usage: ${colour(n)}` },
    html("h2", {}, key(n), capital(usage.label), n === story.changed && badge(story),
      html("span", { class: "eyebrow" }, counted(usage.count, "occurrence"))),
    html("p", { class: "words" }, usage.words.map((word) => html("span", { dir: "auto" }, word))),
    lines("Earliest confident lines", usage.earliest) || (usage.count > 0 && html("p", { class: "note" }, absence)),
    lines("Most typical lines", usage.typical));
}

function showStory(index) {
  const story = data.stories[index];
  const chart = html("div", {});
  const file = (kind) => html("a", { href: `figures/${encodeURIComponent(story.figure)}.${kind}` }, kind.toUpperCase());
  const neighbour = (other, text) => data.stories[other] && storyLink(other, text);
  const title = html("h1", { tabindex: -1 }, html("bdi", {}, story.expression), badge(story));
  byId("story").replaceChildren();
  filled(byId("story"), {}, [
    html("nav", { class: "steps", "aria-label": "Expressions" },
      html("a", { href: `#finding-${index + 1}` }, "← All findings"),
      neighbour(index - 1, "Previous"), neighbour(index + 1, "Next")),
    html("header", {},
      html("p", { class: "eyebrow" }, `${counted(story.occurrences, "occurrence")} in ${counted(story.documents, "document")}`),
      title,
      sentences(story, { class: "lead" })),
    html("div", { class: "card" },
      html("div", { class: "legend" }, story.usages.map((usage, n) => html("span", {}, key(n), capital(usage.label)))),
      chart,
      numbersTable(story),
      story.figure && html("p", { class: "note" }, "For print: ", file("svg"), " or ", file("png"))),
    story.usages.map((usage, n) => usageCard(story, usage, n)),
  ]);
  window.onresize = () => chart.replaceChildren(largeChart(story, chart.clientWidth));
  window.onresize();
  window.scrollTo(0, 0);
  title.focus({ preventScroll: true });
}

// The address names what is shown, so that Back, bookmarks and shared links work.
function navigate() {
  const index = Number(/^#expression-(\d+)$/.exec(location.hash)?.[1]) - 1;
  const story = data.stories[index];
  const returning = byId("overview").hidden;
  byId("overview").hidden = Boolean(story);
  byId("story").hidden = !story;
  document.title = `${story?.expression ?? "Multiword expressions"}: report`;
  window.onresize = null;
  if (story) showStory(index);
  else if (returning && location.hash) {
    const target = byId(location.hash.slice(1)) ?? byId("findings");
    target.scrollIntoView();
    target.focus({ preventScroll: true });
  }
}

if (byId("findings")) setUpFindings();
window.onhashchange = navigate;
navigate();
