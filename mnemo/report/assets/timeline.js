// The tab of ledger entries.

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
