// What a search box finds.

function matches(query, ...texts) {
  const text = texts.join(" ").toLowerCase().replaceAll("`", "");
  return query.toLowerCase().replaceAll("`", "").split(/\s+/).every((word) => text.includes(word));
}
