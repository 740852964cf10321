// The tab of decisions and code.

const FILE_STATES = { 1: "cites it", 2: "is bound to it, but does not cite it", 3: "is bound to it and cites it" };

function statusOf({ status, successors }) {
  if (!successors.length) return status;
  return `${status.replace(/\s+by\b.*/, "")} by ${successors.join(", ")}`;
}

function statusBadge(row) {
  return row.status && make("span", `status ${row.successors.length ? "warn" : ""}`, statusOf(row));
}

function showCoverage(section) {
  const file = ([path, state]) =>
    make("li", "", fileLink(path), make("span", state === 2 ? "reject" : "soft", ` ${FILE_STATES[state]}`));
  const entry = (row) => {
    const files = Object.entries(row.files);
    const silent = files.filter(([, state]) => state === 2).length;
    const title = row.name.startsWith("§") ? row.title : row.title.replace(/^([A-Z]+[ -]?)?\d+[:.—–\s-]+/, "");
    return make("details", "card",
      make("summary", "", make("b", "", row.name), title, " ", statusBadge(row),
        make("span", "soft", `${row.doc} · ${plural(files.length, "file")}`, silent && ` · ${silent} not citing`)),
      make("ul", "", make("li", "", fileLink(row.doc), make("span", "soft", " defines it")), ...files.map(file)));
  };
  const keep = (row, query) => matches(query, row.name, row.title, statusOf(row), row.doc,
    ...Object.entries(row.files).map(([path, state]) => `${path} ${FILE_STATES[state]}`));
  filtered(section, data.coverage, keep, (kept) => paged(kept, entry), "There is no decision, and no code cites a section.");
}
