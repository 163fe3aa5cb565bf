// The view of one traced expression.
const scrolling = (table) => html("div", { class: "scroll", tabindex: 0 }, table);
const tableRow = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));

function numbersTable(summary) {
  const labels = summary.usages.map((usage) => usageLabel(summary, usage.name));
  const frequencies = totals(summary, "frequency");
  return html("details", {},
    html("summary", {}, "The numbers"),
    html("p", { class: "note" }, "Each line counts for its likeliest usage. The estimated share divides a doubtful line among the usages, so a usage can have a share but no line."),
    scrolling(html("table", {},
      tableRow("th", ["Period from", summary.unit, ...labels.flatMap((text) => [`${text}: lines`, "estimated share"])]),
      summary.attested.map((period, i) => tableRow("td", [
        data.periods[period], number(frequencies[i]),
        ...summary.usages.flatMap((usage) => [number(usage.counts[i]), shareOf(usage, i)]),
      ])))));
}

function groupsCard(summary, choose) {
  const cell = (usage, n) => [
    html("span", { class: "share", style: `--usage: ${colour(n)}; --share: ${usage.share}%` }),
    `${usage.share}% (${usage.low}–${usage.high})`, html("small", {}, counted(usage.count, "line"), usage.onset && `, from ${usage.onset}`),
  ];
  const field = `field${data.fields.indexOf(data.by)}`;
  const filter = (name) => (data.fields.includes(data.by) ? { [field]: name } : { search: name });
  return html("section", { class: "card", id: "groups" },
    html("h2", {}, "By ", html("bdi", {}, data.byName)),
    html("p", {}, summary.groupsReason),
    scrolling(html("table", {},
      tableRow("th", [data.byName, "documents", ...summary.usages.map((usage) => usageLabel(summary, usage.name))]),
      summary.groups.map(({ name, documents, usages }) => tableRow("td", [
        summary.hasLines ? button(name, () => choose(filter(name))) : name, number(documents), ...usages.map(cell),
      ])))),
    html("p", { class: "note" }, "Each share is an estimate, with its 95% interval. “From” gives the usage's onset in that group."));
}

function namingControls(summary, name, refresh) {
  const renamed = (value) => {
    rename(summary, name, value.trim());
    refresh();
    byId(`name-${usagesOf(summary).indexOf(name)}`)?.focus();
  };
  const others = distinct(usagesOf(summary).map((usage) => nameOf(summary, usage))).filter((other) => other !== nameOf(summary, name));
  return html("div", { class: "controls" },
    html("input", {
      id: `name-${usagesOf(summary).indexOf(name)}`, placeholder: "Name this usage", "aria-label": `Name of ${inWords(name)}`,
      value: edits.get(nameKey(summary, name)) ?? "", onchange: ({ target }) => setTimeout(renamed, 0, target.value),
    }),
    others.length > 0 && menu([["", "Merge into…"], ...others.map((other) => [other, capital(inWords(other))])], "",
      { "aria-label": `Merge ${inWords(name)} into`, onchange: ({ target }) => renamed(target.value) }));
}

function usageCard(summary, name, choose, refresh) {
  const n = summary.usages.findIndex((usage) => usage.name === name), usage = summary.usages[n];
  const twin = usagesOf(summary).some((other) => other !== name && nameOf(summary, other) === nameOf(summary, name));
  return html("section", { class: "card usage" },
    html("h2", {}, usage && key(n), usageLabel(summary, name), n === summary.changed && badge(summary),
      html("span", { class: "eyebrow" }, usage ? counted(usage.count, "occurrence") : "added by you", twin && ", merged")),
    usage && [
      html("ul", { class: "lines" }, usage.landmarks.map(([title, line]) => labelledLine(summary, asLine(line), title, refresh))),
      html("p", { class: "words" }, usage.words.map((word) => html("span", { dir: "auto" }, word))),
    ],
    summary.hasLines && [
      namingControls(summary, name, refresh),
      button("All its lines", () => choose({ usage: name }), { class: "small" }),
    ]);
}

async function showExpression(summary) {
  const lines = summary.hasLines ? concordance(summary, await linesOf(summary), refresh) : null;
  if (address().get("expression") !== summary.expression) return; // the reader has moved on
  const [chart, figure, rest] = [html("div", {}), html("div", { class: "card" }), html("div", {})];
  const choose = (filter) => lines?.choose(filter);
  const drawChart = () => refill(chart, largeChart(summary, chart.clientWidth, choose));

  function refresh() {
    const legend = summary.usages.map((usage, n) => html("span", {}, key(n), usageLabel(summary, usage.name)));
    refill(figure, html("div", { class: "legend" }, legend), chart, numbersTable(summary),
      html("div", { class: "controls" },
        ["svg", "png"].map((kind) => button(`Save as ${kind.toUpperCase()}`, () => downloadFigure(summary, kind), { class: "small" })),
        lines && html("span", { class: "eyebrow" }, "Choose a bar to read its lines.")));
    refill(rest, summary.groups && groupsCard(summary, choose), usagesOf(summary).map((name) => usageCard(summary, name, choose, refresh)));
    lines?.draw();
  }

  const listed = matchingFindings(), place = listed.indexOf(summary);
  const neighbour = (other, text) => place >= 0 && listed[other] && link({ expression: listed[other].expression }, text);
  const title = html("h1", { tabindex: -1 }, html("bdi", {}, summary.title), badge(summary));
  refill(byId("summary"),
    html("nav", { class: "steps", "aria-label": "Expressions" },
      link({ at: `finding-${summary.number}` }, "← All findings"), neighbour(place - 1, "Previous"), neighbour(place + 1, "Next")),
    html("header", {},
      html("p", { class: "eyebrow" }, `${counted(summary.occurrences, "occurrence")} in ${counted(summary.documents, "document")}`),
      title, sentences(summary, { class: "lead" })),
    data.dated && figure, rest,
    lines?.section ?? html("p", { class: "note" }, "The scan kept no lines of this expression. Name it with --target to have them."));
  refresh();
  if (data.dated) (window.onresize = drawChart)();
  title.focus({ preventScroll: true });
}
