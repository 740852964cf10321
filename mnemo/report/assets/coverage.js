// The tab of decisions and code.

const CITES = 1;
const ONLY_BOUND = 2;
const FILE_STATES = { 1: "cites it", 2: "is bound to it, but does not cite it", 3: "is bound to it and cites it" };

function statusOf({ status, successors }) {
  if (!successors.length) return status;
  return `${status.replace(/\s+by\b.*/, "")} by ${successors.join(", ")}`;
}

function statusBadge(row) {
  return row.status && make("span", `status ${row.successors.length ? "warn" : ""}`, statusOf(row));
}

// Each path with its state: the code first, then the docs.
function relatedFiles(row) {
  return [...Object.entries(row.files), ...row.docs.map((doc) => [doc, CITES])];
}

function relatedFile([path, state]) {
  return make("li", "", fileLink(path), make("span", state === ONLY_BOUND ? "reject" : "soft", ` ${FILE_STATES[state]}`));
}

function coverageCard(row) {
  const states = Object.values(row.files);
  const silent = states.filter((state) => state === ONLY_BOUND).length;
  const facts = [row.doc, plural(states.length, "source file"), silent && `${silent} not citing`, plural(row.docs.length, "doc")];
  const summary = make("summary", "",
    make("b", "", row.name), make("span", "title", row.title), " ", statusBadge(row),
    make("span", "soft", facts.filter(Boolean).join(" · ")));
  const definition = make("li", "", fileLink(row.doc), make("span", "soft", " defines it"));
  return make("details", "card", summary, make("ul", "", definition, ...relatedFiles(row).map(relatedFile)));
}

function showCoverage(section) {
  const keep = (row, finds) => finds(row.name, row.title, statusOf(row), row.doc,
    ...relatedFiles(row).map(([path, state]) => `${path} ${FILE_STATES[state]}`));
  filtered(section, data.coverage, keep, coverageCard, "There is no decision or series, and no code cites a section.");
}
