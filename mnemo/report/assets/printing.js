// Paper has nothing to click, so all that the open tab holds back is shown while it is printed.

const undoAfterPrint = [];

addEventListener("beforeprint", () => {
  const section = document.querySelector("section:not([hidden])");
  const main = section.parentElement;
  const { scrollTop } = main;
  for (const more of section.querySelectorAll("button")) {
    if (!heldBack.has(more)) continue;
    const rest = heldBack.get(more)();
    more.after(rest);
    undoAfterPrint.push(() => rest.remove());
  }
  for (const details of section.querySelectorAll("details:not([open])")) {
    details.open = true;
    undoAfterPrint.push(() => { details.open = false; });
  }
  undoAfterPrint.push(() => { main.scrollTop = scrollTop; });
});

addEventListener("afterprint", () => {
  for (const undo of undoAfterPrint.splice(0)) undo();
});
