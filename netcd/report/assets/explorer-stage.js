// The canvas and its camera. Layers are painted a slice of time at once, and until a new one is
// ready its last picture is moved and stretched, so the page answers however large the network.

const parts = netcd.explorer;
const { clamp } = parts;

const SLICE = 24; // milliseconds
const PRINT_RATIO = 3;

const PAINTERS = {
  edges: (context, scene, view) => parts.paintEdges(context, scene, view, scene.shownEdges, false),
  nodes: (context, scene, view) => parts.paintNodes(context, scene, view, scene.shownNodes),
  litEdges: (context, scene, view) => parts.paintEdges(context, scene, view, scene.lit.edges, true),
  litNodes: (context, scene, view) => parts.paintNodes(context, scene, view, scene.lit.nodes, 3),
};
const LIT = ["litNodes", "litEdges"];

/** Sizes and clears a canvas, and gives a context that measures in CSS pixels. */
function prepared(canvas, { width, height, ratio }) {
  canvas.width = Math.round(width * ratio);
  canvas.height = Math.round(height * ratio);
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.scale(ratio, ratio);
  return context;
}

function started(name, scene, view) {
  const canvas = document.createElement("canvas");
  return { canvas, view, steps: PAINTERS[name](prepared(canvas, view), scene, view) };
}

function compose(canvas, scene, view, layers) {
  const context = prepared(canvas, view);
  context.fillStyle = "#fff";
  context.fillRect(0, 0, view.width, view.height);
  for (const name of Object.keys(PAINTERS)) {
    if (!layers[name]) continue;
    const old = layers[name].view;
    const stretch = view.scale / old.scale;
    const corner = [view.left - old.left * stretch, view.top - old.top * stretch];
    context.globalAlpha = scene.lit && !LIT.includes(name) ? 0.22 : 1;
    context.drawImage(layers[name].canvas, ...corner, old.width * stretch, old.height * stretch);
  }
  context.globalAlpha = 1;
  parts.paintLabels(context, scene, view);
}

parts.Stage = class {
  #layers = {};
  #jobs = new Map();
  #timer = 0;
  #stale = true;
  #shown;

  constructor(canvas, scene) {
    Object.assign(this, { canvas, scene });
    /** Settles once the nodes can be seen. */
    this.usable = new Promise((resolve) => {
      this.#shown = resolve;
    });
    this.showAll();
    new ResizeObserver(() => {
      const { width, height } = this.view;
      if (canvas.clientWidth !== width || canvas.clientHeight !== height) this.repaint();
    }).observe(canvas);
    addEventListener("beforeprint", () => {
      this.#jobs.clear();
      this.paintWhole(canvas, PRINT_RATIO);
    });
    addEventListener("afterprint", () => this.repaint());
  }

  showAll() {
    const { width, height } = this.scene.graph;
    this.#aim(width / 2, height / 2, 1);
  }

  /** By pixels. */
  move(across, down) {
    const { x, y, zoom } = this.camera;
    this.#aim(x - across / this.view.scale, y - down / this.view.scale, zoom);
  }

  /** What is at the point stays there. */
  zoom(factor, atX = this.view.width / 2, atY = this.view.height / 2) {
    const { x, y, zoom } = this.camera;
    const { width, height, scale } = this.view;
    const next = clamp(zoom * factor, 0.7, 4 + Math.sqrt(this.scene.graph.count));
    const shift = (1 - zoom / next) / scale;
    this.#aim(x + (atX - width / 2) * shift, y + (atY - height / 2) * shift, next);
  }

  /** Brings a node and most of its neighbours into view. */
  frame(node) {
    const { graph, lit } = this.scene;
    if (!lit) return;
    const [x, y] = [graph.x[node], graph.y[node]];
    const gaps = Float64Array.from(lit.nodes, (n) => Math.hypot(graph.x[n] - x, graph.y[n] - y));
    const reach = gaps.sort()[Math.floor(0.9 * gaps.length)];
    const fitting = (0.4 * Math.max(graph.width, graph.height)) / (reach || 1);
    const zoom = Math.min(fitting, Math.sqrt(graph.count / 200));
    if (zoom > 1.3) this.#aim(x, y, zoom);
    else this.showAll();
  }

  #aim(x, y, zoom) {
    const { width, height } = this.scene.graph;
    this.camera = { x: clamp(x, 0, width), y: clamp(y, 0, height), zoom };
    this.repaint();
  }

  repaint() {
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    if (width && height) {
      this.view = this.scene.view(this.camera, width, height, clamp(devicePixelRatio, 1, 2));
    }
    this.#start([...LIT, "nodes", "edges"]);
  }

  /** After a change of choice. */
  relight() {
    for (const name of LIT) delete this.#layers[name];
    this.#start([...new Set([...LIT, ...this.#jobs.keys()])]);
  }

  #start(names) {
    if (!this.scene.lit) for (const name of LIT) delete this.#layers[name];
    this.#jobs = new Map(this.#needed(names).map((name) => [name, null]));
    this.canvas.setAttribute("aria-busy", "true");
    this.#timer ||= setTimeout(() => this.#work());
    this.#stale = true;
  }

  #needed(names) {
    return names.filter((name) => this.scene.lit || !LIT.includes(name));
  }

  #work() {
    const deadline = performance.now() + SLICE;
    while (this.#jobs.size && performance.now() < deadline) {
      const [[name, begun]] = this.#jobs;
      const job = begun ?? started(name, this.scene, this.view);
      const { value: worthShowing, done } = job.steps.next();
      if (done) this.#jobs.delete(name);
      else this.#jobs.set(name, job);
      if (done || worthShowing) {
        this.#layers[name] = job;
        this.#stale = true;
      }
    }
    if (this.#stale) compose(this.canvas, this.scene, this.view, this.#layers);
    this.#stale = false;
    if (this.#layers.nodes) this.#shown();
    this.#timer = this.#jobs.size && setTimeout(() => this.#work());
    this.canvas.setAttribute("aria-busy", String(this.#jobs.size > 0));
  }

  /** Paints the present view on a canvas at once, with `ratio` pixels to each CSS pixel. */
  paintWhole(canvas, ratio) {
    const view = this.scene.view(this.camera, this.view.width, this.view.height, ratio);
    const layers = {};
    for (const name of this.#needed(Object.keys(PAINTERS))) {
      layers[name] = started(name, this.scene, view);
      Array.from(layers[name].steps);
    }
    compose(canvas, this.scene, view, layers);
  }
};
