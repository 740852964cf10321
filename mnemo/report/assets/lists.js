"use strict";
// The findings, signals, sections and timeline. Text enters the page only through `make`.

const data = JSON.parse(document.getElementById("data").textContent);
const nodeNumbers = new Map(data.nodes.map(([id], number) => [id, number]));
const PAGE_SIZE = 100;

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
  const text = texts.join(" ").toLowerCase().replaceAll("`", "");
  return query.toLowerCase().replaceAll("`", "").split(/\s+/).every((word) => text.includes(word));
}

// Thousands of rows would stall the page, so they are added on request.
function paged(items, render, size = PAGE_SIZE) {
  const list = make("div", "", ...items.slice(0, size).map(render));
  if (items.length > size) {
    const more = button("more", `Show more (${(items.length - size).toLocaleString("en")} left)`, () => {
      const rest = paged(items.slice(size), render);
      more.replaceWith(rest);
      rest.querySelector("summary, button")?.focus({ preventScroll: true });
    });
    list.append(more);
  }
  return list;
}

function filtered(section, items, keep, render, nothing) {
  function update() {
    const kept = items.filter((item) => keep(item, section.querySelector("input").value));
    section.querySelector("output").textContent = items.length ? `${kept.length} of ${items.length}` : "";
    const message = items.length ? "Nothing matches the filter." : nothing;
    section.parentElement.scrollTop = 0;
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
    matches(query, `${finding.path}:${finding.line}`, finding.severity, finding.rule, finding.message,
      finding.hint, finding.source.join(""), ...finding.related);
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
    make("div", "card", ...next, paged(data.proposals, (each) => prose("", each.proposal), 5), make("p", "soft", "Signals advise; they never reject a commit.")),
    ...groups.filter(([, items]) => items.length).flatMap(([title, items, render]) =>
      [make("h2", "", `${title} (${items.length})`), paged(items, render, 12)]));
}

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

function showTimeline(section) {
  const groups = (items) => {
    const parts = [];
    items.forEach(([label, text], index) => {
      if (!index || label !== items[index - 1][0]) parts.push(label && make("h3", "", label), make("ul", ""));
      parts.at(-1).append(make("li", "", text));
    });
    return parts;
  };
  const entry = ({ id, doc, date, title, items }) =>
    make("details", "entry",
      make("summary", "", make("b", "", id), make("span", "title", title),
        make("span", "soft", [date, doc, items.length && plural(items.length, "item")].filter(Boolean).join(" · "))),
      ...groups(items));
  const keep = (each, query) => matches(query, each.id, each.doc, each.date, each.title, ...each.items.flat());
  filtered(section, data.timeline, keep, (kept) => paged(kept, entry), "This workspace has no ledger entries.");
}
