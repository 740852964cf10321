// The tab of the graph.

const MAX_NEIGHBOURS = 24;
const MAX_LABELS = 45;
const OVERVIEW_EDGES = 4000;

class GraphView {
  constructor(section) {
    this.canvas = section.querySelector("canvas");
    this.pen = this.canvas.getContext("2d");
    this.panel = section.querySelector(".rows");
    this.search = section.querySelector("input");
    this.legend = section.querySelector(".legend");
    this.zoomButtons = section.querySelector(".zoom");
    this.nodes = readNodes();
    this.groups = groupByFolder(this.nodes);
    layOut(this.groups);
    this.listen();
    new ResizeObserver(() => this.fit()).observe(this.canvas);
  }

  listen() {
    const { canvas } = this;
    let dragged = null;
    let last;
    this.search.addEventListener("input", () => { this.list(); this.redraw(); });
    this.search.addEventListener("keydown", (event) => {
      const best = event.key === "Enter" && this.found()?.[0];
      if (best) best === this.selected ? this.select(best.id) : this.open(best);
    });
    for (const each of this.zoomButtons.children) {
      each.addEventListener("click", () => this.zoom(each.value, canvas.clientWidth / 2, canvas.clientHeight / 2));
    }
    canvas.addEventListener("pointerdown", (event) => { dragged = 0; last = event; canvas.setPointerCapture(event.pointerId); });
    canvas.addEventListener("pointermove", (event) => {
      if (dragged === null) {
        this.hovered = this.nodeAt(event);
        canvas.style.cursor = this.hovered ? "pointer" : "";
      } else {
        // A finger gives no `movementX`.
        const [across, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
        dragged += Math.hypot(across, down);
        this.left += across;
        this.top += down;
        last = event;
      }
      this.redraw();
    });
    canvas.addEventListener("pointerup", (event) => {
      if (dragged < 4) this.open(this.nodeAt(event));
      dragged = null;
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
    }, { passive: false });
  }

  zoom(wanted, x, y) {
    const factor = Math.min(Math.max(wanted, this.fitted / 2 / this.scale), 90 / this.scale);
    this.left = x + (this.left - x) * factor;
    this.top = y + (this.top - y) * factor;
    this.scale *= factor;
    this.redraw();
  }

  open(node) {
    location.hash = node ? `graph/${encodeURIComponent(node.id)}` : "graph";
  }

  select(id) {
    this.selected = this.nodes.find((node) => node.id === id);
    this.hovered = null;
    this.search.value = "";
    this.zoomButtons.hidden = Boolean(this.selected);
    this.legend.textContent = this.selected
      ? "Choose a dot to follow its links, or the background to go back."
      : "Drag to move, zoom with + and −, choose a dot to follow its links.";
    const hadFocus = this.panel.contains(document.activeElement);
    this.list();
    if (hadFocus) this.panel.querySelector("button")?.focus({ preventScroll: true });
    this.fit();
  }

  found() {
    const query = this.search.value.trim();
    if (!query) return null;
    const names = ({ id, label, aliases, decision }) => [id, label, ...aliases, decision?.name ?? ""];
    const path = query.replace(/(:\d+)+$/, "");
    const isExact = (node) => names(node).some((name) => name.toLowerCase() === path.toLowerCase());
    const about = ({ tags, decision }) => [...tags.map((tag) => `#${tag}`), decision ? `${decision.title} ${statusOf(decision)}` : ""];
    return this.nodes.filter((node) => matches(path, ...names(node), ...about(node))).sort((a, b) => isExact(b) - isExact(a));
  }

  list() {
    const listing = (title, nodes, size) => [
      make("h2", "", `${title} (${nodes.length})`),
      paged(nodes, (node) => button("link", node.id, () => this.open(node)), size)];
    const node = this.selected;
    const found = this.found();
    let parts;
    if (found) {
      parts = listing("Matches", found, 40);
    } else if (node) {
      const findings = data.findings.filter((finding) => finding.path === node.id);
      parts = [
        make("h2", "", node.id),
        make("p", "soft", node.kind + (node.orphan ? ", which nothing links to" : "")),
        node.decision && make("p", "", `${node.decision.name} `, statusBadge(node.decision)),
        node.aliases.length && make("p", "soft", `Also called ${node.aliases.join(", ")}`),
        node.tags.length && make("p", "soft", node.tags.map((tag) => `#${tag}`).join(" ")),
        paged(findings, (each) => prose(each.severity, `Line ${each.line}: ${each.message}`), 4),
        button("more", "Back to the overview", () => this.open()),
        ...listing("Links to", node.linksTo, 15),
        ...listing("Linked from", node.linkedFrom, 15)];
    } else {
      const present = this.nodes.filter((each) => each.kind !== "missing");
      parts = [
        make("p", "soft", `${plural(present.length, "file")}, ${plural(data.edges.length, "link")}`),
        ...listing("Most linked", present.filter((each) => each.linkedFrom.length), 10),
        ...listing("Missing", this.nodes.filter((each) => each.kind === "missing"), 5),
        ...listing("Orphans", this.nodes.filter((each) => each.orphan), 5)];
    }
    this.panel.replaceChildren(...parts.filter(Boolean));
    this.panel.parentElement.scrollTop = 0;
  }

  fit() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const edge = (pick, axis, sign) => pick(...this.groups.map((group) => group[axis] + sign * (group.radius + 1)));
    const [left, right, top, bottom] = [
      edge(Math.min, "x", -1), edge(Math.max, "x", 1), edge(Math.min, "y", -1), edge(Math.max, "y", 1)];
    this.scale = this.fitted = Math.min((width - 60) / (right - left), (height - 70) / (bottom - top), 40);
    this.left = width / 2 - this.scale * (left + right) / 2;
    this.top = height / 2 - this.scale * (top + bottom) / 2;
    this.redraw();
  }

  nodeAt({ offsetX, offsetY }) {
    let nearest, reach = Math.max(10, this.selected ? 0 : this.scale);
    for (const spot of this.spots) {
      const distance = Math.hypot(spot.x - offsetX, spot.y - offsetY);
      if (distance < reach) [nearest, reach] = [spot.node, distance];
    }
    return nearest;
  }

  redraw() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => {
      const { canvas, pen } = this;
      const style = getComputedStyle(canvas);
      [this.ink, this.paper] = ["--ink", "--page"].map((name) => style.getPropertyValue(name));
      canvas.width = canvas.clientWidth * devicePixelRatio;
      canvas.height = canvas.clientHeight * devicePixelRatio;
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.textBaseline = "middle";
      this.spots = [];
      this.labels = [];
      this.selected ? this.drawNeighbours() : this.drawOverview();
    });
  }

  dot(node, x, y, radius) {
    const { pen } = this;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fillStyle = pen.strokeStyle = node.colour;
    node.kind === "missing" ? pen.stroke() : pen.fill();
    this.spots.push({ node, x, y });
  }

  // A label is shortened to its room and kept on the canvas. One that would cover another is left out.
  label(text, x, y, align = "center", font = "12px") {
    const { pen } = this;
    pen.font = `${font} system-ui, sans-serif`;
    const { clientWidth: edge, clientHeight: floor } = this.canvas;
    if (x < 0 || x > edge || y < 0 || y > floor) return;
    const room = Math.min(260, { left: edge - x, center: edge, right: x }[align] - 8);
    let short = text;
    for (let length = Math.min(text.length, 60); length > 1 && pen.measureText(short).width > room; length -= 1) {
      short = `${text.slice(0, length - 1)}…`;
    }
    const width = pen.measureText(short).width;
    const left = Math.max(4, Math.min(x - width * { left: 0, center: 0.5, right: 1 }[align], edge - width - 4));
    y = Math.max(y, 9);
    if (this.labels.some(([l, r, t]) => left < r + 6 && left + width > l - 6 && Math.abs(t - y) < 15)) return;
    this.labels.push([left, left + width, y]);
    Object.assign(pen, { fillStyle: this.paper, globalAlpha: 0.88 });
    pen.fillRect(left - 3, y - 8, width + 6, 15);
    Object.assign(pen, { fillStyle: this.ink, globalAlpha: 1 });
    pen.fillText(short, left, y);
  }

  drawOverview() {
    const { pen, scale, canvas, hovered } = this;
    const at = (item) => [this.left + item.x * scale, this.top + item.y * scale];
    const inView = (node) => {
      const [x, y] = at(node);
      return x > -20 && y > -20 && x < canvas.clientWidth + 20 && y < canvas.clientHeight + 20;
    };
    const lines = (pairs, alpha) => {
      Object.assign(pen, { globalAlpha: alpha, strokeStyle: this.ink });
      for (const [from, to] of pairs) {
        pen.beginPath();
        pen.moveTo(...at(from));
        pen.lineTo(...at(to));
        pen.stroke();
      }
    };
    const visible = this.nodes.filter(inView);
    const found = this.found();
    const near = hovered && [hovered, ...hovered.linksTo, ...hovered.linkedFrom];
    const lit = near || found ? new Set(near || found) : null;
    pen.globalAlpha = 0.09;
    for (const group of this.groups) {
      pen.beginPath();
      pen.arc(...at(group), group.radius * scale, 0, 2 * Math.PI);
      pen.fillStyle = group.colour;
      pen.fill();
    }
    if (near) {
      lines(near.map((node) => [hovered, node]), Math.max(0.1, Math.min(0.5, 8 / near.length)));
    } else if (!found) {
      const edges = visible.flatMap((node) => node.linksTo.filter(inView).map((to) => [node, to]));
      const stride = Math.ceil(edges.length / OVERVIEW_EDGES) * (edges.length > OVERVIEW_EDGES ? 4 : 1);
      lines(edges.filter((_, index) => index % stride === 0), Math.max(0.025, Math.min(0.3, 25 / edges.length)));
    }
    for (const node of visible) {
      pen.globalAlpha = !lit || lit.has(node) ? 1 : 0.15;
      this.dot(node, ...at(node), Math.max(Math.min(node.size * scale, 12), lit && lit.has(node) ? 3 : 1));
    }
    pen.globalAlpha = 1;
    const name = (node) => this.label(node.label, at(node)[0], at(node)[1] + Math.min(node.size * scale, 12) + 8);
    if (hovered) name(hovered);
    for (const group of this.groups) {
      const [x, y] = at(group);
      const size = this.groups.length < 20 || scale > 2 * this.fitted ? ` (${group.members.length})` : "";
      this.label(group.name + size, x, y - group.radius * scale - 9, "center", "600 12px");
    }
    // Zoomed out, only each folder's hub is named.
    const hubs = this.groups.filter((group) => group.radius * scale > 45).map((group) => group.members[0]);
    const named = lit ? visible.filter((node) => lit.has(node)) : scale > 18 ? visible : hubs;
    named.slice(0, scale > 18 ? 400 : MAX_LABELS).forEach(name);
  }

  drawNeighbours() {
    const { pen, selected: node } = this;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const [middle, centre] = [width / 2, height / 2];
    const room = Math.max(3, Math.min(MAX_NEIGHBOURS, Math.floor((height - 120) / 20)));
    for (const [title, all, side] of [["Linked from", node.linkedFrom, -1], ["Links to", node.linksTo, 1]]) {
      const shown = this.nodes.filter(Set.prototype.has, new Set(all)).slice(0, room);
      const x = middle + side * Math.max(40, Math.min(width * 0.22, width / 2 - 260));
      const top = centre - (shown.length - 1) * 10;
      const align = side < 0 ? "right" : "left";
      const count = shown.length < all.length ? `${shown.length} of ${all.length}` : all.length;
      this.label(`${title} (${count})`, x + side * 12, top - 28, align, "600 13px");
      shown.forEach((other, rank) => {
        const y = top + rank * 20;
        Object.assign(pen, { strokeStyle: other.colour, globalAlpha: other === this.hovered ? 1 : 0.4 });
        pen.beginPath();
        pen.moveTo(middle, centre);
        pen.bezierCurveTo((middle + x) / 2, centre, (middle + x) / 2, y, x, y);
        pen.stroke();
        pen.globalAlpha = 1;
        this.dot(other, x, y, 5);
        this.label(other.label, x + side * 12, y, align);
      });
    }
    this.dot(node, middle, centre, 11);
    this.label(node.label, middle, 14, "center", "600 14px");
  }
}
