// The tabs. Each is built when it is first shown, and the address remembers which one is open.

const TABS = {
  findings: [showFindings, data.findings],
  graph: [(section) => new GraphView(section), data.nodes],
  signals: [showSignals, [...Object.values(data.signals), data.orphans].flat()],
  matrix: [showCoverage, data.coverage],
  timeline: [showTimeline, data.timeline],
};
const built = new Map();
const scrolled = new Map();
let shown;

// An address that was typed may hold a bare `%`.
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function route() {
  const [wanted, ...file] = location.hash.slice(1).split("/");
  const main = document.querySelector("main");
  scrolled.set(shown, main.scrollTop);
  const tab = Object.hasOwn(TABS, wanted) ? wanted : "findings";
  for (const [name, [, items]] of Object.entries(TABS)) {
    const link = document.querySelector(`nav a[href="#${name}"]`);
    name === tab ? link.setAttribute("aria-current", "page") : link.removeAttribute("aria-current");
    link.querySelector("span").textContent = items.length.toLocaleString("en");
    document.querySelector(`[data-tab=${name}]`).hidden = name !== tab;
  }
  if (!built.has(tab)) built.set(tab, TABS[tab][0](document.querySelector(`[data-tab=${tab}]`)));
  if (tab === "graph") built.get(tab).select(decoded(file.join("/")));
  main.scrollTop = scrolled.get(tab) ?? 0;
  shown = tab;
}

Object.assign(document.getElementById("verdict"), { textContent: data.summary, className: data.passed ? "pass" : "reject" });
addEventListener("hashchange", route);
route();
