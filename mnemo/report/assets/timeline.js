// The tab of ledger entries. An entry's body is a tree of elements and texts.

function buildBody(part) {
  if (typeof part === "string") return part;
  const element = make(part.tag, "", ...part.children.map(buildBody));
  if ("start" in part) element.start = part.start;
  return element;
}

function textOf(part) {
  if (typeof part === "string") return part;
  const text = part.children.map(textOf).join("");
  return part.tag === "code" ? text : `${text} `;
}

function countItems(part) {
  if (typeof part === "string") return 0;
  if (part.tag === "li") return 1;
  return part.children.reduce((count, child) => count + countItems(child), 0);
}

function timelineEntry({ id, doc, date, title, body }) {
  const items = countItems(body);
  const facts = [date, doc, items && plural(items, "item")].filter(Boolean);
  const summary = make("summary", "", make("b", "", id), make("span", "title", title), make("span", "soft", facts.join(" · ")));
  return make("details", "entry", summary, buildBody(body));
}

function showTimeline(section) {
  const keep = (entry, finds) => finds(entry.id, entry.doc, entry.date, entry.title, textOf(entry.body));
  filtered(section, data.timeline, keep, timelineEntry, "This workspace has no ledger entries.");
}
