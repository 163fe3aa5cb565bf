// Time is counted in periods, and shares in per cent.
const DASHES = ["none", "6 3", "2 3", "7 3 2 3"];
const MARKERS = [
  "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0", "m-3-3h6v6h-6z", "m0-4 4 7h-8z",
  "m0-4 4 4-4 4-4-4z", "m0 4 4-7h-8z",
];
const CHART_HEIGHT = 436;
const cycled = (values, index) => values[index % values.length];
const colour = (usage) => cycled(data.colours, usage);
const label = (x, y, anchor, text, more = {}) =>
  svg("text", { x, y, "text-anchor": anchor, ...more }, text);
const rule = (d, kind) => svg("path", { d, class: kind, fill: "none" });
const totals = (summary, name) =>
  summary.attested.map((_, i) => sum(summary.usages.map((usage) => usage[name][i])));
const shareOf = (usage, i) => `${usage.shares[i]}% (${usage.low[i]}–${usage.high[i]})`;

function curve(usage, points, marked) {
  const marker = cycled(MARKERS, usage);
  return [
    svg("polyline", {
      points: points.join(" "), fill: "none", stroke: colour(usage), "stroke-width": 1.8,
      "stroke-dasharray": cycled(DASHES, usage), "stroke-linejoin": "round",
    }),
    svg("path", { d: marked.map((point) => `M${point}${marker}`).join(""), fill: colour(usage) }),
  ];
}

const key = (usage) =>
  svg("svg", { class: "key", width: 30, height: 10, "aria-hidden": true },
    curve(usage, [[0, 5], [30, 5]], [[15, 5]]));

// A bar for each attested period, divided among the usages.
function bars(summary, name, x, y, choose) {
  const step = x(1) - x(0);
  const floors = summary.attested.map(() => 0);
  return summary.usages.map((usage, n) => {
    const boxes = summary.attested.map((period, i) => {
      const bottom = y(floors[i]);
      floors[i] += usage[name][i];
      return `M${x(period + 0.1)} ${bottom}V${y(floors[i])}h${0.8 * step}V${bottom}z`;
    });
    if (!choose) return svg("path", { d: boxes.join(""), fill: colour(n) });
    return boxes.map((d, i) => usage[name][i] > 0 && svg("path", {
      d, fill: colour(n), class: "choice",
      onclick: () => choose({ period: data.periods[summary.attested[i]], usage: usage.name }),
    }));
  });
}

function smallChart(summary) {
  const x = (time) => (240 * time) / data.periods.length;
  const most = Math.max(...totals(summary, "frequency")) || 1;
  const name = `Frequency of each usage of ${summary.expression} over time`;
  return svg("svg", { viewBox: "0 0 240 76", role: "img", "aria-label": name },
    bars(summary, "frequency", x, (value) => 60 - (54 * value) / most),
    rule("M0 60.5H240", "axis"),
    summary.onset && rule(`M${x(summary.onset[1])} 0V64`, "ink"),
    label(0, 75, "start", data.periods[0]),
    label(240, 75, "end", data.periods.at(-1)));
}

function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * [1, 2, 3, 4, 5, 6, 8, 10].find((size) => size * unit >= value);
}

function onsetMark(summary, x, top, bottom) {
  const [low, onset, high] = summary.onset.map(x);
  const place = summary.onset[1] / data.periods.length;
  const anchor = place > 0.8 ? "end" : place < 0.2 ? "start" : "middle";
  return svg("g", { class: "onset" },
    rule(`M${onset} ${top}V${bottom}M${low} ${top - 4}v8m0-4H${high}m0-4v8`, "ink"),
    label(onset, top - 8, anchor, `onset ${summary.onsetDate}`, { class: "strong" }));
}

function largeChart(summary, width, choose) {
  const name = `Usages of ${summary.expression} over time. The table below has the numbers.`;
  return svg("svg", { viewBox: `0 0 ${width} ${CHART_HEIGHT}`, role: "img", "aria-label": name },
    chartParts(summary, width, choose));
}

function chartParts(summary, width, choose) {
  const [left, right] = [42, width - 6];
  const x = (time) => left + ((right - left) * time) / data.periods.length;
  const step = x(1) - x(0);
  const most = roundUp(Math.max(...totals(summary, "frequency")) || 1);
  const share = (value) => 250 - 1.96 * value;
  const rate = (value) => 410 - (90 * value) / most;
  const points = (values) => values.map((value, i) => [x(summary.attested[i] + 0.5), share(value)]);
  const level = (y, text) => [rule(`M${left} ${y}H${right}`, "grid"), label(left - 6, y + 4, "end", text)];
  const counts = totals(summary, "counts");
  const roomy = step >= 7 * String(Math.max(...counts)).length + 2;
  const ticks = data.ticks[width < 600 ? "narrow" : "wide"];
  return [
    label(0, 14, "start", "Share of each usage, with 95% interval", { class: "strong" }),
    [0, 25, 50, 75, 100].map((value) => level(share(value), `${value}%`)),
    summary.usages.map((usage, n) => svg("polygon", {
      points: [...points(usage.low), ...points(usage.high).reverse()].join(" "),
      fill: colour(n), opacity: 0.12,
    })),
    summary.usages.map((usage, n) => curve(n, points(usage.shares), step > 7 ? points(usage.shares) : [])),
    summary.onset && onsetMark(summary, x, 44, 250),
    step >= 11 && label(left - 6, 271, "end", "n"),
    step >= 11 && counts.map((count, i) => {
      const middle = x(summary.attested[i] + 0.5);
      return roomy
        ? label(middle, 271, "middle", count)
        : label(middle, 265, "end", count, { transform: `rotate(-90 ${middle} 261)` });
    }),
    label(0, 304, "start", summary.unit, { class: "strong" }),
    [0, most / 2, most].map((value) => level(rate(value), value.toLocaleString("en", { notation: "compact" }))),
    ticks.map(([time, date]) => [rule(`M${x(time)} 410v5`, "axis"), label(x(time), 429, "middle", date)]),
    choose && summary.attested.map((period, i) =>
      svg("rect", { class: "period", x: x(period), y: 50, width: step, height: 360, onclick: () => choose({ period: data.periods[period] }) },
        svg("title", {}, `From ${data.periods[period]}`, summary.usages.map((usage) =>
          `\n${usageLabel(summary, usage.name)}: ${counted(usage.counts[i], "line")}, estimated at ${shareOf(usage, i)}`)))),
    bars(summary, "frequency", x, rate, choose),
  ];
}
