// What is to be drawn: the colour and size of each node, which are shown, and which is chosen.

const { clamp } = netcd.explorer;

const MARGIN = 30;
const INKED = 0.14; // the most of the drawing that size may add to the dots
const SPREAD = 7919; // a prime, by which edges are taken in a scattered order

netcd.explorer.Scene = class {
  chosen = null;
  passes = () => true;

  constructor(graph, size, colour, rings) {
    Object.assign(this, { graph, rings, ringsShown: true });
    this.nodes = new Int32Array(graph.count).map((_, node) => node);
    this.sizeBy(size);
    this.leaders = this.order;
    this.colourBy(colour);
    this.update();
  }

  /** With no field, all have one size. `order` has the largest first. */
  sizeBy(field) {
    const shares = field?.shares() ?? new Float32Array(this.graph.count).fill(0.15);
    this.size = field;
    this.shares = shares;
    this.totalShare = shares.reduce((sum, share) => sum + share, 0);
    this.order = field ? this.nodes.toSorted((a, b) => shares[b] - shares[a]) : this.leaders;
  }

  colourBy(field) {
    this.colour = field;
    Object.assign(this, field.colouring(this.leaders, this.graph.members));
  }

  colourOf(node) {
    return this.colours[node];
  }

  /** To be called after any change. All that is drawn comes from the lists made here. */
  update() {
    const { sources, targets } = this.graph;
    const shown = new Uint8Array(this.graph.count).map(
      (_, node) => !this.classes[this.classOf[node]].hidden && this.passes(node),
    );
    const edges = new Int32Array(targets.length);
    const step = targets.length % SPREAD ? SPREAD : 1;
    let count = 0;
    for (let i = 0, edge = 0; i < edges.length; i++, edge = (edge + step) % edges.length) {
      if (shown[sources[edge]] && shown[targets[edge]]) edges[count++] = edge;
    }
    this.shown = shown;
    this.shownEdges = edges.subarray(0, count);
    this.shownNodes = this.order.filter((node) => shown[node]);
    this.ringed = this.shownNodes.filter((node) => this.ringsShown && this.rings?.has(node));
    this.choose(this.chosen);
  }

  choose(node) {
    const { graph, shown } = this;
    this.chosen = node;
    this.lit = null;
    if (node === null || !shown[node]) return;
    const edges = graph.edgesAt(node).filter((edge) => shown[graph.otherEnd(edge, node)]);
    const members = new Set([node, ...edges.map((edge) => graph.otherEnd(edge, node))]);
    const nodes = this.shownNodes.filter((other) => members.has(other));
    this.lit = { edges: Int32Array.from(edges), nodes, members };
  }

  /** Where a camera puts things, in CSS pixels. `ratio` is the canvas's pixels to one of those. */
  view({ x, y, zoom }, width, height, ratio) {
    const { graph, shares } = this;
    const margin = Math.min(MARGIN, width / 20);
    const fit = (room, extent) => (room - 2 * margin) / (extent || 1);
    const scale = zoom * Math.min(fit(width, graph.width), fit(height, graph.height));
    const [left, top] = [width / 2 - x * scale, height / 2 - y * scale];

    const side = Math.min(width, height);
    const spacing = side / Math.sqrt(graph.count);
    const least = clamp(0.1 * spacing * zoom ** 0.75, 0.6 * zoom ** 0.4, 5);
    const most = clamp(0.3 * spacing, side / 90, side / 32) * Math.min(zoom ** 0.3, 2);
    const room = (INKED * side * side * zoom ** 1.5) / (Math.PI * this.totalShare || 1);
    const added = clamp(most ** 2 - least ** 2, 0, room);
    const view = { width, height, ratio, zoom, scale, left, top };
    view.x = (node) => left + graph.x[node] * scale;
    view.y = (node) => top + graph.y[node] * scale;
    view.radius = (node) => Math.sqrt(least * least + added * shares[node]);
    view.holds = (node, beyond = 0) =>
      Math.abs(view.x(node) - width / 2) <= width / 2 + beyond &&
      Math.abs(view.y(node) - height / 2) <= height / 2 + beyond;
    return view;
  }

  /** The shown node nearest to a point, if its rim is within `reach`. Lit nodes come first. */
  nodeAt(view, x, y, reach) {
    for (const nodes of [this.lit?.nodes ?? [], this.shownNodes]) {
      let [nearest, least] = [null, reach];
      for (const node of nodes) {
        const across = view.x(node) - x;
        if (Math.abs(across) > 60) continue;
        const gap = Math.hypot(across, view.y(node) - y) - view.radius(node);
        if (gap <= 0) return node; // the larger lies on top
        if (gap < least) [nearest, least] = [node, gap];
      }
      if (nearest !== null) return nearest;
    }
    return null;
  }
};
