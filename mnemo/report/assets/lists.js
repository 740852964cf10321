"use strict";
// The findings, signals, matrix and timeline. Text enters the page only through `make`.

const data = JSON.parse(document.getElementById("data").textContent);
const nodeNumbers = new Map(data.nodes.map(([id], number) => [id, number]));
const PAGE_SIZE = 100;
const MAX_COLUMNS = 60;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child));
  return element;
}

function button(className, label, action) {
  const element = make("button", className, label);
  element.addEventListener("click", action);
  return element;
}

function prose(className, text) {
  return make("p", className, ...text.split("`").map((part, index) => (index % 2 ? make("code", "", part) : part)));
}

function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function fileLink(path, label = path) {
  if (!nodeNumbers.has(path)) return make("span", "", label);
  return button("link", label, () => (location.hash = `graph/${encodeURIComponent(path)}`));
}

function matches(query, ...texts) {
  const text = texts.join(" ").toLowerCase();
  return query.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

// Thousands of rows would stall the page, so they are added on request.
function paged(items, render, size = PAGE_SIZE) {
  const list = make("div", "", ...items.slice(0, size).map(render));
  if (items.length > size) {
    const more = button("more", `Show more (${(items.length - size).toLocaleString("en")} left)`, () =>
      more.replaceWith(paged(items.slice(size), render)));
    list.append(more);
  }
  return list;
}

function filtered(section, items, keep, render, nothing) {
  function update() {
    const kept = items.filter((item) => keep(item, section.querySelector("input").value));
    section.querySelector("output").textContent = items.length ? `${kept.length} of ${items.length}` : "";
    const message = items.length ? "Nothing matches the filter." : nothing;
    section.querySelector(".rows").replaceChildren(kept.length ? render(kept) : make("p", "empty", message));
  }
  section.querySelector(".filters").addEventListener("input", update);
  update();
}

function showFindings(section) {
  const order = ["reject", "warn", "info"];
  const findings = [...data.findings].sort((a, b) => order.indexOf(a.severity) - order.indexOf(b.severity));
  const selects = [...section.querySelectorAll("select")];
  for (const select of selects) {
    const counts = new Map();
    for (const { [select.name]: value } of findings) counts.set(value, (counts.get(value) || 0) + 1);
    for (const [value, count] of counts) select.append(new Option(`${value} (${count})`, value));
  }
  section.querySelector(".filters").after(...data.notices.map((notice) => make("p", "soft", `Notice: ${notice}`)));
  const keep = (finding, query) =>
    selects.every((select) => !select.value || finding[select.name] === select.value) &&
    matches(query, finding.path, finding.message, finding.rule);
  const card = ({ severity, rule, path, line, message, hint, related, source: [before, marked, after] }) =>
    make("div", "card finding",
      make("span", `badge ${severity}`, `${severity} ${rule}`),
      fileLink(path, `${path}:${line}`),
      prose("", message),
      (before + marked + after).trim() && make("pre", "", before, make("mark", "", marked), after),
      ...[...related, hint].map((text) => text && prose("soft", text)));
  filtered(section, findings, keep, (kept) => paged(kept, card), "No findings.");
}

const ACTIONS = {
  reconcile: "settle the contradictions",
  prune: "link or archive the orphans",
  challenge: "review the stale notes and thin folders",
  emerge: "write a synthesis",
  compile: "compile the waiting days",
};

function showSignals(section) {
  const { contradictions, stale_notes, thin_folders, synthesis_tags, uncompiled_days } = data.signals;
  const statement = ({ path, line, text }) => make("p", "", fileLink(path, `${path}:${line}`), ` ${text}`);
  const groups = [
    ["Possible contradictions", contradictions, (each) => make("div", "card", ...each.statements.map(statement))],
    ["Orphans", data.orphans, (number) => make("div", "", fileLink(data.nodes[number][0]))],
    ["Stale notes", stale_notes, (each) =>
      make("div", "", fileLink(each.path), make("span", "soft", ` last changed ${each.last_changed}`))],
    ["Thin folders", thin_folders, (each) =>
      make("div", "", each.folder, make("span", "soft", ` has ${each.notes}; its siblings about ${each.typical}`))],
    ["Tags ready for a synthesis", synthesis_tags, (tag) => make("div", "", tag)],
    ["Days to compile", uncompiled_days, (day) => make("div", "", day)],
  ];
  const next = data.nextAction ? [make("b", "", `Next action: ${data.nextAction}. `), `That is, ${ACTIONS[data.nextAction]}.`] : ["No action is due."];
  section.querySelector(".rows").append(
    make("div", "card", ...next, make("p", "soft", "Signals advise; they never reject a commit.")),
    ...groups.filter(([, items]) => items.length).flatMap(([title, items, render]) =>
      [make("h2", "", `${title} (${items.length})`), paged(items, render, 12)]));
}

// Where there are too many files for a column each, the deepest are gathered into their folders.
function columnsFor(files) {
  const cut = (depth) => (file) => {
    const parts = file.split("/");
    return parts.length > depth ? `${parts.slice(0, depth).join("/")}/` : file;
  };
  let depth = 12;
  while (depth > 1 && new Set(files.map(cut(depth))).size > MAX_COLUMNS) depth -= 1;
  return cut(depth);
}

function matrixTable(rows) {
  const columnOf = columnsFor(rows.flatMap((row) => Object.keys(row.files)));
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row.files).map(columnOf)))].sort();
  const titled = (element, title) => Object.assign(element, { title });
  const heading = (column) =>
    titled(make("th", "", make("span", "", column.length > 30 ? `…${column.slice(-29)}` : column)), column);
  const line = (row) => {
    const cells = new Map(columns.map((column) => [column, []]));
    for (const file of Object.keys(row.files)) cells.get(columnOf(file)).push(file);
    return make("tr", "",
      titled(make("th", "", make("b", "", row.name), make("span", "soft", ` ${row.doc}`)), `${row.name} ${row.doc}`),
      ...[...cells.values()].map((files) => {
        const states = files.map((file) => row.files[file]);
        const worst = [2, 1, 3].find((state) => states.includes(state));
        return titled(make("td", "", worst && make("i", `cell c${worst}`)), files.join("\n"));
      }));
  };
  return make("table", "",
    make("thead", "", make("tr", "", make("th", ""), ...columns.map(heading))),
    make("tbody", "", ...rows.map(line)));
}

function showMatrix(section) {
  const pages = (rows) => Array.from({ length: Math.ceil(rows.length / PAGE_SIZE) },
    (_, page) => rows.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE));
  const tables = ([first, ...rest]) => {
    const more = rest.length && button("more", "Show more", () => more.replaceWith(tables(rest)));
    return make("div", "", matrixTable(first), more);
  };
  filtered(section, data.matrix, (row, query) => matches(query, row.name, row.doc, ...Object.keys(row.files)),
    (rows) => tables(pages(rows)), "No code cites a section or a decision.");
}

function showTimeline(section) {
  const entry = ({ id, doc, title, items }) =>
    make("details", "entry",
      make("summary", "", make("b", "", id), title,
        make("span", "soft", doc, items.length && ` · ${plural(items.length, "item")}`)),
      make("ul", "", ...items.map((item) => make("li", "", item))));
  filtered(section, data.timeline, (each, query) => matches(query, each.id, each.doc, each.title, ...each.items),
    (kept) => paged(kept, entry), "This workspace has no ledger entries.");
}
