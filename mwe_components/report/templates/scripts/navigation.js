// Draws what the address names, and goes back to where the reader was.
async function navigate() {
  const summary = summariesByName.get(address().get("expression")), top = history.state?.top;
  byId("overview").hidden = Boolean(summary);
  byId("summary").hidden = !summary;
  byId("unknown").hidden = Boolean(summary) || !address().has("expression");
  document.title = `${summary?.title ?? "Multiword expressions"}: report`;
  window.onresize = null;
  showWork();
  if (summary) {
    await showExpression(summary);
  } else {
    if (byId("findings")) showFindings();
    for (const [name, table] of Object.entries(data.tables)) showTable(name, table);
  }
  const at = address().get("at") ?? location.hash.slice(1);
  const target = !summary && at && (byId(at) ?? (at.startsWith("finding-") && byId("findings")));
  if (target) target.focus({ preventScroll: true });
  if (target && top === undefined) target.scrollIntoView({ block: target.tagName === "A" ? "center" : "start" });
  else scrollTo(0, top ?? 0);
}

for (const anchor of document.querySelectorAll(".bar a")) {
  anchor.onclick = link({ at: anchor.hash.slice(1) }).onclick;
}
let settling;
window.onscroll = () => {
  clearTimeout(settling);
  settling = setTimeout(() => history.replaceState({ top: scrollY }, ""), 150);
};
history.scrollRestoration = "manual";
window.onpopstate = navigate;
navigate();
