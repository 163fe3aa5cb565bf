function download(name, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// As in the other tables, an apostrophe keeps a spreadsheet from reading a cell as a formula.
function downloadTable(name, columns, rows) {
  const cell = (value) => `"${String(value ?? "").replace(/^(?='*[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;
  const lines = [columns, ...rows].map((row) => `${row.map(cell).join(",")}\n`);
  download(name, new Blob(["\ufeff", ...lines], { type: "text/csv" }));
}

const FIGURE_STYLE = `
  text { font: 11px sans-serif; fill: #59636e } .strong { font-size: 12px; font-weight: 600; fill: #1d232a }
  .ink { stroke: #1d232a } .axis { stroke: #59636e } .grid { stroke: #e9e7e1 } .period { display: none }`;

// The figure is drawn from the page itself, so it needs no file beside it.
async function downloadFigure(summary, kind) {
  const [width, top] = [760, 44 + 18 * summary.usages.length];
  const height = top + CHART_HEIGHT + 12;
  const text = (words) => words.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd"); // XML cannot hold these
  const figure = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, color: "#000" },
    svg("style", {}, FIGURE_STYLE),
    svg("rect", { width, height, fill: "#fff" }),
    label(20, 24, "start", text(summary.title), { class: "strong", style: "font-size: 17px" }),
    summary.usages.map((usage, n) => [
      curve(n, [[20, 42 + 18 * n], [50, 42 + 18 * n]], [[35, 42 + 18 * n]]),
      label(58, 46 + 18 * n, "start", text(`${usageLabel(summary, usage.name)}: ${usage.words.slice(0, 6).join(", ")}`)),
    ]),
    svg("g", { transform: `translate(20 ${top})` }, chartParts(summary, width - 40)));
  const source = new XMLSerializer().serializeToString(figure);
  if (kind === "svg") return download(`${summary.file}.svg`, new Blob([source], { type: "image/svg+xml" }));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(source)}`;
  await image.decode();
  const canvas = html("canvas", { width: 3 * width, height: 3 * height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => download(`${summary.file}.png`, blob));
}
