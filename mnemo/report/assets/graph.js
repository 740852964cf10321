// The tab of the graph: what the pointer and the keyboard do to its drawing and its panel.

// A pointer that moves fewer pixels than this has clicked.
const CLICK_SLACK = 4;

// Without a node, it opens the overview.
function openNode(node) {
  location.hash = node ? addressOf(node.id) : "graph";
}

class GraphView {
  constructor(section) {
    this.nodes = readNodes();
    this.canvas = section.querySelector("canvas");
    this.legend = section.querySelector(".legend");
    this.zoomButtons = section.querySelector(".zoom");
    this.drawing = new Drawing(this.canvas, this.nodes);
    this.panel = new Panel(section.querySelector("aside"), this.nodes);
    this.listenToSearch();
    this.listenToPointer();
    this.listenToZoom();
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
  }

  listenToSearch() {
    const { panel, drawing } = this;
    const update = () => {
      panel.list(drawing.selected);
      this.redraw();
    };
    // Choosing the node that is open changes no address, so nothing else would end the search.
    const endSearch = () => {
      panel.search.value = "";
      update();
      recordVisit();
    };
    panel.search.addEventListener("input", update);
    panel.search.addEventListener("keydown", (event) => {
      const best = event.key === "Enter" && panel.found?.[0];
      if (best) best === drawing.selected ? endSearch() : openNode(best);
    });
    panel.rows.addEventListener("click", (event) => {
      if (event.target.href !== location.href) return;
      endSearch();
      panel.rows.focus();
    });
  }

  listenToPointer() {
    const { canvas, drawing } = this;
    // While a button is down: the last event, and how far the pointer has moved.
    let drag = null;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      drag = { last: event, distance: 0 };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (drag) {
        // A finger gives no `movementX`.
        const [across, down] = [event.clientX - drag.last.clientX, event.clientY - drag.last.clientY];
        drag = { last: event, distance: drag.distance + Math.hypot(across, down) };
        drawing.move(across, down);
      } else {
        drawing.hovered = drawing.nodeAt(event);
        canvas.style.cursor = drawing.hovered ? "pointer" : "";
      }
      this.redraw();
    });
    canvas.addEventListener("pointerup", (event) => {
      if (drag && drag.distance < CLICK_SLACK) openNode(drawing.nodeAt(event));
      drag = null;
    });
    canvas.addEventListener("pointercancel", () => { drag = null; });
  }

  listenToZoom() {
    const { canvas, drawing } = this;
    const zoom = (factor, x, y) => {
      drawing.zoom(factor, x, y);
      this.redraw();
    };
    for (const each of this.zoomButtons.children) {
      each.addEventListener("click", () => zoom(each.value, canvas.clientWidth / 2, canvas.clientHeight / 2));
    }
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
    }, { passive: false });
  }

  // Shows the node with this id, or else the overview. `saved` is the panel of an earlier visit.
  select(id, saved) {
    const selected = this.nodes.find((node) => node.id === id);
    Object.assign(this.drawing, { selected, hovered: null });
    this.zoomButtons.hidden = Boolean(selected);
    this.legend.textContent = selected
      ? "Choose a file, or the background to go back."
      : "Drag to move, or choose a file to see its links.";
    saved ? this.panel.restore(saved) : this.panel.list(selected);
    this.redraw();
  }

  redraw() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.drawing.paint(this.panel.found));
  }
}
