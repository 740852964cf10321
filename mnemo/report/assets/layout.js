// The graph's nodes and their places. Thousands of freely placed nodes are a tangle, so each folder
// is a disc with its most linked files in the middle.

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const MAX_GROUPS = 120;

function readNodes() {
  const nodes = data.nodes.map(([id, kind, tags, aliases]) => (
    { id, kind, tags, aliases, label: id.split("/").pop().replace(/\.md$/, "") || id, linksTo: [], linkedFrom: [], defines: [] }));
  const namesakes = new Map();
  for (const { label } of nodes) namesakes.set(label, (namesakes.get(label) ?? 0) + 1);
  for (const node of nodes.filter(({ label }) => namesakes.get(label) > 1)) {
    node.label = node.id.split("/").slice(-2).join("/").replace(/\.md$/, "");
  }
  for (const [from, to] of data.edges) {
    nodes[from].linksTo.push(nodes[to]);
    nodes[to].linkedFrom.push(nodes[from]);
  }
  for (const row of data.coverage) {
    if (!row.name.startsWith("§") && nodeNumbers.has(row.doc)) nodes[nodeNumbers.get(row.doc)].defines.push(row);
  }
  for (const number of data.orphans) nodes[number].orphan = true;
  return nodes.sort((a, b) => b.linkedFrom.length - a.linkedFrom.length);
}

// The first depth at which no folder holds most of the files, unless that gives too many folders.
function groupByFolder(nodes) {
  let chosen;
  for (let depth = 1; depth < 6; depth += 1) {
    const groups = new Map();
    for (const node of nodes) {
      const folder = node.id.split("/").slice(0, -1).slice(0, depth).join("/") || "top level";
      const name = node.kind === "missing" ? "missing" : folder;
      groups.has(name) ? groups.get(name).push(node) : groups.set(name, [node]);
    }
    if (chosen && groups.size > MAX_GROUPS) break;
    chosen = [...groups].map(([name, members]) => ({ name, members }))
      .sort((a, b) => b.members.length - a.members.length);
    if (!chosen.length || chosen[0].members.length < nodes.length * 0.6) break;
  }
  if (chosen.length > MAX_GROUPS) {
    const members = chosen.splice(MAX_GROUPS).flatMap((group) => group.members);
    chosen.push({ name: "other folders", members });
  }
  return chosen;
}

function layOut(groups) {
  const gap = 1.5 + Math.sqrt(data.nodes.length) / 14;
  groups.forEach((group, index) => {
    group.radius = Math.sqrt(group.members.length) + 1;
    const isFree = (other) => Math.hypot(group.x - other.x, group.y - other.y) > group.radius + other.radius + gap;
    const placed = groups.slice(0, index);
    let step = 0;
    do {
      const distance = Math.sqrt(step) * gap / 2;
      group.x = 1.6 * distance * Math.cos(step * GOLDEN_ANGLE);
      group.y = distance * Math.sin(step * GOLDEN_ANGLE);
      step += 1;
    } while (!placed.every(isFree));
    const colour = group.name === "missing" ? "#d9484f" : `hsl(${40 + ((170 + index * 107) % 280)} 55% 50%)`;
    group.colour = colour;
    group.members.forEach((node, rank) => {
      const distance = rank && Math.sqrt(rank + 0.6);
      node.x = group.x + distance * Math.cos(rank * GOLDEN_ANGLE);
      node.y = group.y + distance * Math.sin(rank * GOLDEN_ANGLE);
      node.size = Math.min(0.85, 0.34 + 0.1 * Math.log2(1 + node.linkedFrom.length));
      node.colour = colour;
    });
  });
}
