// The tab of signals.

const ACTIONS = {
  reconcile: "settle the contradictions",
  prune: "link or archive the orphans",
  challenge: "write the wanted pages, and review the stale notes",
  emerge: "write a synthesis",
  compile: "compile the waiting days and sources",
};

function showSignals(section) {
  const { contradictions, stale_notes, thin_folders, wanted, synthesis_tags, uncompiled_days, waiting_sources } = data.signals;
  const statement = ({ path, line, text }) => make("p", "", fileLink(path, `${path}:${line}`), ` ${text}`);
  const remark = (text) => make("span", "soft", ` ${text}`);
  const groups = [
    ["Possible contradictions", contradictions, (each) => each.statements.map(statement)],
    ["Orphans", data.orphans, (number) => [fileLink(data.nodes[number][0])]],
    ["Stale notes", stale_notes, (each) => [fileLink(each.path), remark(`last changed ${each.last_changed}`)]],
    ["Wanted pages", wanted, (each) => [each.page, remark(`has ${each.count} linking to it, such as `), fileLink(each.linked_from[0])]],
    ["Thin folders", thin_folders, (each) => [each.folder, remark(`has ${each.notes}; its siblings about ${each.typical}`)]],
    ["Tags ready for a synthesis", synthesis_tags, (tag) => [tag]],
    ["Days to compile", uncompiled_days, (day) => [day]],
    ["Sources to compile", waiting_sources, (path) => [path]],
  ];
  const next = data.nextAction ? [make("b", "", `Next action: ${data.nextAction}. `), `That is, ${ACTIONS[data.nextAction]}.`] : ["No action is due."];
  section.querySelector(".rows").append(
    make("div", "card", ...next, bulleted(data.proposals, (each) => [prose("", each.proposal)], 5), make("p", "soft", "Signals advise; they never reject a commit.")),
    ...groups.filter(([, items]) => items.length).flatMap(([title, items, render]) =>
      [make("h2", "", `${title} (${items.length})`), bulleted(items, render, 12)]));
}
