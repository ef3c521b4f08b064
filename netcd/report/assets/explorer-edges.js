// Edges. A few are stroked, with their direction and weight. Many are summed pixel by pixel, which
// needs no graphics card and still shows where they are dense.

const { clamp } = netcd.explorer;

const MOST_STROKES = 2500;
const MOST_ARROWS = 1200;
const BATCH = 2048;
const FIRST_SHOWN = 16 * BATCH;
const GREY = "#9aa4b1";
const NEGATIVE = "#b5384d";

const channels = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

/** An edge between two nodes of one colour has that colour. */
function colourOf(scene, edge) {
  const { sources, targets } = scene.graph;
  const colour = scene.colourOf(sources[edge]);
  return colour === scene.colourOf(targets[edge]) ? colour : GREY;
}

function arrow(context, x, y, angle, length) {
  context.beginPath();
  context.moveTo(x, y);
  for (const turn of [-0.38, 0.38]) {
    context.lineTo(x - length * Math.cos(angle + turn), y - length * Math.sin(angle + turn));
  }
  context.fill();
}

function stroke(context, scene, view, edges, lit) {
  const { sources, targets, weights, heaviest, directed } = scene.graph;
  const opacity = clamp((lit ? 4 : 10) / Math.sqrt(edges.length), lit ? 0.14 : 0.3, 0.65);
  const widest = edges.length > 600 ? 3 : 5;
  for (const edge of edges) {
    const [from, to] = [sources[edge], targets[edge]];
    const [x0, y0, x1, y1] = [view.x(from), view.y(from), view.x(to), view.y(to)];
    const weight = weights ? weights[edge] : 0;
    const width = weights ? 0.5 + widest * (Math.abs(weight) / heaviest) ** 0.7 : 1;
    const colour = lit ? "#4f5d6e" : colourOf(scene, edge);
    context.strokeStyle = context.fillStyle = weight < 0 ? NEGATIVE : colour;
    context.setLineDash(weight < 0 ? [4, 3] : []);
    context.globalAlpha = opacity;
    context.lineWidth = width;
    context.beginPath();
    const rim = view.radius(to);
    if (from === to) {
      context.arc(x0 + rim, y0 - rim, 1.5 + 0.7 * rim, 0, 2 * Math.PI);
      context.stroke();
      continue;
    }
    const [length, head] = [Math.hypot(x1 - x0, y1 - y0), 6 + 1.5 * width];
    const headed = directed && edges.length <= MOST_ARROWS && length > rim + 1.5 * head;
    const before = (gap) => [x1 - ((x1 - x0) * gap) / length, y1 - ((y1 - y0) * gap) / length];
    context.moveTo(x0, y0);
    context.lineTo(...(headed ? before(rim + 0.9 * head) : [x1, y1]));
    context.stroke();
    context.globalAlpha = Math.min(1, opacity + 0.25);
    if (headed) arrow(context, ...before(rim + 1), Math.atan2(y1 - y0, x1 - x0), head);
  }
  context.globalAlpha = 1;
  context.setLineDash([]);
}

/**
 * Adds a smooth line to the sums of red, green, blue and ink. It runs along axis `a`, which has
 * `aSize` pixels that lie `aStep` apart in `sums`, and rises no faster than it runs.
 */
function addLine(sums, a0, b0, a1, b1, aSize, bSize, aStep, bStep, [red, green, blue]) {
  const slope = (b1 - b0) / (a1 - a0 || 1);
  let [first, last] = [Math.max(Math.min(a0, a1), 0), Math.min(Math.max(a0, a1), aSize - 1)];
  if (slope) {
    const [low, high] = [a0 - b0 / slope, a0 + (bSize - 1 - b0) / slope];
    first = Math.max(first, Math.min(low, high));
    last = Math.min(last, Math.max(low, high));
  }
  const ink = Math.sqrt(1 + slope * slope);
  for (let a = Math.ceil(first); a <= last; a++) {
    const b = b0 + (a - a0) * slope;
    if (b < 0 || b >= bSize - 1) continue;
    const row = b | 0;
    const far = (b - row) * ink;
    const near = ink - far;
    let at = (a * aStep + row * bStep) | 0;
    sums[at] += near * red;
    sums[at + 1] += near * green;
    sums[at + 2] += near * blue;
    sums[at + 3] += near;
    at += bStep;
    sums[at] += far * red;
    sums[at + 1] += far * green;
    sums[at + 2] += far * blue;
    sums[at + 3] += far;
  }
}

/** Opacity follows the logarithm of the ink, so that one edge shows and a thousand do not blot. */
function develop(context, sums, image) {
  let [total, squares] = [0, 0];
  for (let at = 3; at < sums.length; at += 4) {
    total += sums[at];
    squares += sums[at] * Math.sqrt(sums[at]);
  }
  const dense = Math.max(12, 4 * (squares / (total || 1)) ** 2);
  const gain = 160 / Math.log1p(dense);
  const pixels = image.data;
  for (let at = 0; at < sums.length; at += 4) {
    const ink = sums[at + 3];
    if (!ink) continue;
    pixels[at] = sums[at] / ink;
    pixels[at + 1] = sums[at + 1] / ink;
    pixels[at + 2] = sums[at + 2] / ink;
    pixels[at + 3] = Math.min(190, gain * Math.log1p(ink));
  }
  context.putImageData(image, 0, 0);
}

function* accumulate(context, scene, view, edges) {
  const { sources, targets } = scene.graph;
  const { width, height } = context.canvas;
  const sums = new Float32Array(4 * width * height);
  const image = new ImageData(width, height);
  const colours = new Map([GREY, ...new Set(scene.colours)].map((c) => [c, channels(c)]));
  const x = (node) => view.x(node) * view.ratio - 0.5;
  const y = (node) => view.y(node) * view.ratio - 0.5;
  for (let done = 0, next = FIRST_SHOWN; done < edges.length; done += BATCH) {
    for (const edge of edges.subarray(done, done + BATCH)) {
      const x0 = x(sources[edge]);
      const y0 = y(sources[edge]);
      const x1 = x(targets[edge]);
      const y1 = y(targets[edge]);
      const colour = colours.get(colourOf(scene, edge));
      if (Math.abs(x1 - x0) >= Math.abs(y1 - y0)) {
        addLine(sums, x0, y0, x1, y1, width, height, 4, 4 * width, colour);
      } else addLine(sums, y0, x0, y1, x1, height, width, 4 * width, 4, colour);
    }
    const due = done === next;
    if (due) {
      develop(context, sums, image);
      next *= 4;
    }
    yield due;
  }
  develop(context, sums, image);
}

/** Paints in steps, and yields true after each that leaves something worth showing. */
netcd.explorer.paintEdges = function* (context, scene, view, edges, lit) {
  const { sources, targets } = scene.graph;
  const sides = new Uint8Array(scene.graph.count).map((_, node) => {
    const [x, y] = [view.x(node), view.y(node)];
    return (x < 0) | ((x > view.width) << 1) | ((y < 0) << 2) | ((y > view.height) << 3);
  });
  const inside = (edge) => !(sides[sources[edge]] | sides[targets[edge]]);
  const crossing = edges.filter((edge) => !(sides[sources[edge]] & sides[targets[edge]]));
  if (crossing.length <= MOST_STROKES) return stroke(context, scene, view, crossing, lit);
  yield false;
  const near = crossing.filter(inside);
  if (near.length > MOST_STROKES) return yield* accumulate(context, scene, view, crossing);
  const passing = crossing.filter((edge) => !inside(edge));
  yield* accumulate(context, scene, view, passing);
  context.fillStyle = "#ffffff90";
  context.fillRect(0, 0, view.width, view.height);
  stroke(context, scene, view, near, lit);
};
