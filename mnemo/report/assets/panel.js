// The panel beside the graph: its search box, and the same links as text.

function listing(title, nodes, size) {
  return [make("h2", "", `${title} (${nodes.length})`), bulleted(nodes, (node) => [fileLink(node.id)], size)];
}

function describeNode(node) {
  const own = data.findings.filter((finding) => finding.path === node.id);
  return [
    make("h2", "", node.id),
    make("p", "soft", node.kind + (node.orphan ? ", which nothing links to" : "")),
    paged(node.defines, (row) => make("p", "", `${row.name} `, statusBadge(row)), 4),
    node.aliases.length && make("p", "soft", `Also called ${node.aliases.join(", ")}`),
    node.tags.length && make("p", "soft", node.tags.map((tag) => `#${tag}`).join(" ")),
    paged(own, (each) => prose(each.severity, `Line ${each.line}: ${each.message}`), 4),
    button("more", "Back to the overview", () => openNode()),
    ...listing("Links to", node.linksTo, 15),
    ...listing("Linked from", node.linkedFrom, 15)];
}

function describeOverview(nodes) {
  const present = nodes.filter((node) => node.kind !== "missing");
  return [
    make("p", "soft", `${plural(present.length, "file")}, ${plural(data.edges.length, "link")}`),
    ...listing("Most linked", present.filter((node) => node.linkedFrom.length), 10),
    ...listing("Missing", nodes.filter((node) => node.kind === "missing"), 5),
    ...listing("Orphans", nodes.filter((node) => node.orphan), 5)];
}

// The nodes that a query finds, with those first that it names in full.
function findNodes(nodes, query) {
  const withoutLine = query.replace(/(:\d+)+$/, "");
  const [finds, isWholeQuery] = [finder(withoutLine), exactFinder(withoutLine)];
  const [exact, others] = [[], []];
  for (const node of nodes) {
    const names = [node.id, node.label, ...node.aliases, ...node.defines.map((row) => row.name)];
    const tags = node.tags.map((tag) => `#${tag}`);
    const definitions = node.defines.map((row) => `${row.title} ${statusOf(row)}`);
    if (!finds(...names, ...tags, ...definitions)) continue;
    (names.some(isWholeQuery) ? exact : others).push(node);
  }
  return [...exact, ...others];
}

class Panel {
  constructor(aside, nodes) {
    this.aside = aside;
    this.nodes = nodes;
    this.rows = aside.querySelector(".rows");
    this.search = aside.querySelector("input");
    // What the search box finds, or null while it is empty.
    this.found = null;
  }

  list(selected) {
    const query = this.search.value.trim();
    this.found = query ? findNodes(this.nodes, query) : null;
    let parts;
    if (this.found) parts = listing("Matches", this.found, 40);
    else if (selected) parts = describeNode(selected);
    else parts = describeOverview(this.nodes);
    this.rows.replaceChildren(...parts.filter(Boolean));
    this.aside.scrollTop = 0;
  }

  // The very elements are kept, so that a list stays as long as it was and the focus can return.
  save() {
    return { query: this.search.value, found: this.found, parts: [...this.rows.children], scrollTop: this.aside.scrollTop };
  }

  restore({ query, found, parts, scrollTop }) {
    this.search.value = query;
    this.found = found;
    this.rows.replaceChildren(...parts);
    this.aside.scrollTop = scrollTop;
  }
}
