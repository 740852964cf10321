// What Back returns to. A visit is one entry of the browser's history.
// A browser would refill the filters without telling the script, so they have `autocomplete="off"`.

const FILTERS = [...document.querySelectorAll("input, select")];
// By visit, the focus and all else that is kept only while the page is loaded.
const places = new Map();

// The id of the current visit. Its filters are stored in the history, which outlives the page.
function recordVisit() {
  const visit = history.state?.visit ?? Math.random();
  history.replaceState({ visit, filters: FILTERS.map((filter) => filter.value) }, "");
  return visit;
}

// Following a link to the address that is open would wipe what the history stores.
function keepVisit(event) {
  if (event.target.closest("a")?.href === location.href) event.preventDefault();
}

function restoreFilters() {
  const values = history.state?.filters ?? [];
  values.forEach((value, index) => {
    const filter = FILTERS[index];
    filter.value = value;
    // The report may have been made anew, and no longer have that choice.
    if (filter.selectedIndex === -1) filter.value = "";
  });
}

// The focus goes back to where it was. If a link has led away from it, it goes to what is now shown.
function moveFocus(earlier, section, leftBehind) {
  const isShown = (element) => element.getClientRects().length > 0;
  if (earlier && earlier !== document.body && isShown(earlier)) {
    earlier.focus({ preventScroll: true });
  } else if (!isShown(leftBehind)) {
    section.querySelector(".rows").focus({ preventScroll: true });
  }
}
