// Long lists: their pages and their filters.

const PAGE_SIZE = 100;
// For each "Show more" button, a function that makes all the rows that it stands for.
const heldBack = new WeakMap();

// Thousands of rows would stall the page, so they are added on request.
function paged(items, render, size = PAGE_SIZE, tag = "div") {
  const list = make(tag, "");
  for (const item of items.slice(0, size)) list.append(render(item));
  const rest = items.slice(size);
  if (!rest.length) return list;
  const more = button("more", `Show more (${rest.length.toLocaleString("en")} left)`, () => {
    const next = paged(rest, render, PAGE_SIZE, tag);
    more.replaceWith(next);
    next.querySelector("summary, a, button")?.focus({ preventScroll: true });
  });
  heldBack.set(more, () => paged(rest, render, Infinity, tag));
  return make("div", "", list, more);
}

// `render` gives the parts of one item.
function bulleted(items, render, size) {
  return paged(items, (item) => make("li", "", ...render(item)), size, "ul");
}

// `keep` gets an item and the `finder` of the section's search box.
function filtered(section, items, keep, render, nothing) {
  function update() {
    const finds = finder(section.querySelector("input").value);
    const kept = items.filter((item) => keep(item, finds));
    section.querySelector("output").textContent = items.length ? `${kept.length} of ${items.length}` : "";
    const message = items.length ? "Nothing matches the filter." : nothing;
    section.parentElement.scrollTop = 0;
    section.querySelector(".rows").replaceChildren(kept.length ? paged(kept, render) : make("p", "empty", message));
  }
  section.querySelector(".filters").addEventListener("input", update);
  update();
}
