// Long lists: their pages and their filters.

const PAGE_SIZE = 100;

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
