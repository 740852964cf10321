// The graph's canvas: an overview of the folders, or one file with its own links.

const MAX_NEIGHBOURS = 24;
const MAX_LABELS = 45;
const OVERVIEW_EDGES = 4000;
const LINE_HEIGHT = 15;
const HEADING_FONT = "600 13px";

class Drawing {
  constructor(canvas, nodes) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.nodes = nodes;
    this.groups = groupByFolder(nodes);
    layOut(this.groups);
    // The dots and the texts of the last frame.
    this.spots = [];
    this.labels = [];
  }

  // Fits the overview to a new size. A hidden tab's canvas has none, and keeps its zoom.
  fit() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width || !height || (width === this.width && height === this.height)) return;
    Object.assign(this, { width, height });
    const edge = (pick, axis, sign) => pick(...this.groups.map((group) => group[axis] + sign * (group.radius + 1)));
    const [left, right, top, bottom] = [
      edge(Math.min, "x", -1), edge(Math.max, "x", 1), edge(Math.min, "y", -1), edge(Math.max, "y", 1)];
    const [across, down] = [Math.max(width - 60, 1), Math.max(height - 70, 1)];
    this.scale = this.fitted = Math.min(across / (right - left), down / (bottom - top), 40);
    this.left = width / 2 - this.scale * (left + right) / 2;
    this.top = height / 2 - this.scale * (top + bottom) / 2;
  }

  // Only the overview moves and zooms.
  move(across, down) {
    if (this.selected) return;
    this.left += across;
    this.top += down;
  }

  zoom(wanted, x, y) {
    if (this.selected) return;
    this.fit();
    const factor = Math.min(Math.max(wanted, this.fitted / 2 / this.scale), 90 / this.scale);
    this.left = x + (this.left - x) * factor;
    this.top = y + (this.top - y) * factor;
    this.scale *= factor;
  }

  // The node whose name or dot is at a point. Names are painted over dots, so they come first.
  nodeAt({ offsetX, offsetY }) {
    const label = this.labels.find(({ left, right, y }) =>
      offsetX >= left - 3 && offsetX <= right + 3 && Math.abs(offsetY - y) <= LINE_HEIGHT / 2 + 2);
    if (label?.node) return label.node;
    let nearest, reach = Math.max(10, this.selected ? 0 : this.scale);
    for (const spot of this.spots) {
      const distance = Math.hypot(spot.x - offsetX, spot.y - offsetY);
      if (distance < reach) [nearest, reach] = [spot.node, distance];
    }
    return nearest;
  }

  // `found` are the nodes to light up in the overview, or null.
  paint(found) {
    const { canvas, pen } = this;
    if (!canvas.clientWidth || !canvas.clientHeight) return;
    this.fit();
    const style = getComputedStyle(canvas);
    [this.ink, this.paper] = ["--ink", "--page"].map((name) => style.getPropertyValue(name));
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.textBaseline = "middle";
    this.spots = [];
    this.labels = [];
    this.selected ? this.drawNeighbours() : this.drawOverview(found);
  }

  dot(node, x, y, radius) {
    const { pen } = this;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fillStyle = pen.strokeStyle = node.colour;
    node.kind === "missing" ? pen.stroke() : pen.fill();
    this.spots.push({ node, x, y });
  }

  widthOf(text, font) {
    this.pen.font = `${font} system-ui, sans-serif`;
    return this.pen.measureText(text).width;
  }

  // The middle goes, since the names in one folder often start alike.
  shortened(text, font, room) {
    const letters = [...text];
    let short = text;
    for (let kept = Math.min(letters.length - 1, 60); kept > 1 && this.widthOf(short, font) > room; kept -= 1) {
      short = `${letters.slice(0, Math.ceil(kept / 2)).join("")}…${letters.slice(-Math.floor(kept / 2)).join("")}`;
    }
    return short;
  }

  // A label is shortened to its room and kept on the canvas. One that would cover another is left out.
  // Clicking it is clicking its `node`.
  label(text, x, y, { node, align = "center", font = "12px", limit = 260 }) {
    const { pen, width: edge, height: floor } = this;
    if (x < 0 || x > edge || y < 0 || y > floor) return;
    const room = Math.min(limit, { left: edge - x, center: edge, right: x }[align] - 8);
    const short = this.shortened(text, font, room);
    const width = this.widthOf(short, font);
    const left = Math.max(4, Math.min(x - width * { left: 0, center: 0.5, right: 1 }[align], edge - width - 4));
    const right = left + width;
    y = Math.max(y, 9);
    const covers = (other) => left < other.right + 6 && right > other.left - 6 && Math.abs(other.y - y) < LINE_HEIGHT;
    if (this.labels.some(covers)) return;
    this.labels.push({ left, right, y, node });
    Object.assign(pen, { fillStyle: this.paper, globalAlpha: 0.88 });
    pen.fillRect(left - 3, y - 8, width + 6, LINE_HEIGHT);
    Object.assign(pen, { fillStyle: this.ink, globalAlpha: 1 });
    pen.fillText(short, left, y);
  }

  drawOverview(found) {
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
    const name = (node) => this.label(node.label, at(node)[0], at(node)[1] + Math.min(node.size * scale, 12) + 8, { node });
    if (hovered) name(hovered);
    for (const group of this.groups) {
      const [x, y] = at(group);
      const size = this.groups.length < 20 || scale > 2 * this.fitted ? ` (${group.members.length})` : "";
      this.label(group.name + size, x, y - group.radius * scale - 9, { font: "600 12px" });
    }
    // Zoomed out, only each folder's hub is named.
    const hubs = this.groups.filter((group) => group.radius * scale > 45).map((group) => group.members[0]);
    const named = lit ? visible.filter((node) => lit.has(node)) : scale > 18 ? visible : hubs;
    named.slice(0, scale > 18 ? 400 : MAX_LABELS).forEach(name);
  }

  drawNeighbours() {
    const { selected: node, width, height } = this;
    this.label(node.label, width / 2, 14, { node, font: "600 14px", limit: width });
    this.drawColumn("Linked from", node.linkedFrom, -1);
    this.drawColumn("Links to", node.linksTo, 1);
    this.dot(node, width / 2, height / 2, 11);
  }

  // Draws the most linked of `all` beside the selected node. `side` is -1 for its left, and 1 for its right.
  drawColumn(title, all, side) {
    const { pen, width, height } = this;
    const [middle, centre] = [width / 2, height / 2];
    const room = Math.max(1, Math.min(MAX_NEIGHBOURS, Math.floor((height - 120) / 20)));
    const shown = this.nodes.filter(Set.prototype.has, new Set(all)).slice(0, room);
    const x = middle + side * Math.max(30, Math.min(width * 0.22, width / 2 - 260));
    const top = centre - (shown.length - 1) * 10;
    const align = side < 0 ? "right" : "left";
    const count = shown.length < all.length ? `${shown.length} of ${all.length}` : all.length;
    this.columnHeading([title, `(${count})`], x + side * 12, top - 22, align);
    shown.forEach((other, rank) => {
      const y = top + rank * 20;
      Object.assign(pen, { strokeStyle: other.colour, globalAlpha: other === this.hovered ? 1 : 0.4 });
      pen.beginPath();
      pen.moveTo(middle, centre);
      pen.bezierCurveTo((middle + x) / 2, centre, (middle + x) / 2, y, x, y);
      pen.stroke();
      pen.globalAlpha = 1;
      this.dot(other, x, y, 5);
      this.label(other.label, x + side * 12, y, { node: other, align });
    });
  }

  // A heading is never shortened: where it is too wide, its parts get a line each.
  columnHeading(parts, x, bottom, align) {
    const room = (align === "left" ? this.width - x : x) - 8;
    const oneLine = parts.join(" ");
    const lines = this.widthOf(oneLine, HEADING_FONT) > room ? parts : [oneLine];
    lines.forEach((line, index) => {
      const y = bottom - (lines.length - 1 - index) * LINE_HEIGHT;
      this.label(line, x, y, { node: this.selected, align, font: HEADING_FONT });
    });
  }
}
