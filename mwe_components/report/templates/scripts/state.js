// The address holds what is shown, with each list's filter, order and page. So Back, a reload and
// a shared link all lead to the same view.
const address = () => new URLSearchParams(location.hash.slice(1));

function changed(changes, parameters = address()) {
  for (const [name, value] of Object.entries(changes)) {
    if (value) parameters.set(name, value);
    else parameters.delete(name);
  }
  return parameters;
}

// One list's part of the address. Any change but that of the page leads back to the first page.
function listState(list, show) {
  const get = (name) => address().get(`${list}.${name}`) ?? "";
  function set(changes) {
    const named = Object.entries({ page: "", ...changes }).map(([name, value]) => [`${list}.${name}`, value]);
    history.replaceState(history.state, "", `#${changed(Object.fromEntries(named))}`);
    show();
  }
  const search = (label) => html("input", {
    id: `${list}-search`, type: "search", placeholder: "Search", "aria-label": label, value: get("search"),
    oninput: ({ target }) => set({ search: target.value }),
  });
  const choice = (name, label, choices) => menu(choices, get(name), {
    id: `${list}-${name}`, "aria-label": label, onchange: ({ target }) => set({ [name]: target.value }),
  });
  return { get, set, search, choice };
}

// A link that can be copied on its own, and that keeps the lists as they are when it is followed.
function link(changes, text, more = {}) {
  function follow(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const kept = [...address()].filter(([name]) => !name.startsWith("line.") || name === "line.sort");
    history.replaceState({ top: scrollY }, "");
    history.pushState(null, "", `#${changed({ expression: "", at: "", ...changes }, new URLSearchParams(kept))}`);
    navigate();
  }
  return html("a", { href: `#${new URLSearchParams(changes)}`, onclick: follow, ...more }, text);
}

// Shows one page of a long list, and says so, also in print.
function pager(state, name, size, top) {
  const count = html("output", { id: `${name}-count` });
  const turn = (step) => () => {
    state.set({ page: Number(state.get("page")) + step });
    if (top.getBoundingClientRect().top < 0) top.scrollIntoView();
  };
  const [previous, next] = [["previous", -1], ["next", 1]].map(([word, step]) =>
    button(`${capital(word)} page`, turn(step), { id: `${word}-${name}s` }));
  function page(items) {
    const last = Math.max(Math.ceil(items.length / size) - 1, 0);
    const start = size * Math.min(Math.max(Number(state.get("page")) || 0, 0), last);
    const shown = items.slice(start, start + size);
    previous.disabled = start === 0;
    next.disabled = start + size >= items.length;
    count.value = shown.length
      ? `${number(start + 1)}–${number(start + shown.length)} of ${counted(items.length, name)}`
      : `No ${name} on this page matches`;
    return shown;
  }
  return { count, page, buttons: html("div", { class: "controls" }, previous, next) };
}

// A Map that the browser keeps, where it allows that.
function remembered(key) {
  const entries = new Map();
  try {
    for (const entry of JSON.parse(localStorage.getItem(key)) ?? []) entries.set(...entry);
  } catch { /* then it lasts until the page is closed */ }
  entries.save = () => {
    try {
      localStorage.setItem(key, JSON.stringify([...entries]));
    } catch { /* the same */ }
    showWork();
  };
  return entries;
}
