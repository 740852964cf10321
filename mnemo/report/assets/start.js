// The tabs. Each is built when it is first shown, and the address remembers which one is open.

const TABS = {
  findings: [showFindings, data.findings],
  graph: [(section) => new GraphView(section), data.nodes],
  signals: [showSignals, [...Object.values(data.signals), data.orphans].flat()],
  matrix: [showCoverage, data.coverage],
  timeline: [showTimeline, data.timeline],
};
const main = document.querySelector("main");
const built = new Map();
const scrolled = new Map();
// The tab and the visit that are shown.
let shown = {};

// An address that was typed may hold a bare `%`.
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function showTab(tab) {
  for (const [name, [, items]] of Object.entries(TABS)) {
    const link = document.querySelector(`nav a[href="#${name}"]`);
    name === tab ? link.setAttribute("aria-current", "page") : link.removeAttribute("aria-current");
    link.querySelector("span").textContent = items.length.toLocaleString("en");
    document.querySelector(`[data-tab=${name}]`).hidden = name !== tab;
  }
  const section = document.querySelector(`[data-tab=${tab}]`);
  const [build] = TABS[tab];
  if (!built.has(tab)) built.set(tab, build(section));
  main.scrollTop = scrolled.get(tab) ?? 0;
  return section;
}

function route() {
  const [wanted, ...file] = location.hash.slice(1).split("/");
  const tab = Object.hasOwn(TABS, wanted) ? wanted : "findings";
  const focus = document.activeElement;
  scrolled.set(shown.tab, main.scrollTop);
  places.set(shown.visit, { focus, panel: built.get("graph")?.panel.save() });

  const isNewVisit = !history.state;
  const place = places.get(history.state?.visit ?? null);
  const section = showTab(tab);
  if (tab === "graph") {
    const graph = built.get(tab);
    if (isNewVisit) graph.panel.search.value = "";
    graph.select(decoded(file.join("/")), place?.panel);
  }
  moveFocus(place?.focus, section, focus);
  shown = { tab, visit: recordVisit() };
}

Object.assign(document.getElementById("verdict"), { textContent: data.summary, className: data.passed ? "pass" : "reject" });
document.getElementById("origin").textContent = data.origin;
offerChoices(document.querySelector("[data-tab=findings]"));
restoreFilters();
addEventListener("input", recordVisit);
addEventListener("click", keepVisit);
addEventListener("hashchange", route);
route();
