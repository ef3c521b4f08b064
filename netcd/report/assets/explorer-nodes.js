// Dots, rings and labels.

const { clamp, number } = netcd.explorer;
const { ink } = netcd.theme;

const BATCH = 2048;
const LINE = 14;
const LONGEST_LABEL = 26;
const PIXELS_PER_LABEL = 16_000;
const MOST_TRIED = 500;
const MOST_WEIGHTS = 24;
const FONT = getComputedStyle(document.body).fontFamily;

function circle(context, view, node, beyond = 0) {
  context.beginPath();
  context.arc(view.x(node), view.y(node), view.radius(node) + beyond, 0, 2 * Math.PI);
}

/** Paints `nodes` from the last to the first, in steps. None is smaller than `least`. */
netcd.explorer.paintNodes = function* (context, scene, view, nodes, least = 0) {
  context.strokeStyle = "#fff";
  let colour;
  for (let i = nodes.length - 1; i >= 0; i--) {
    const node = nodes[i];
    if (i % BATCH === BATCH - 1) yield false;
    if (!view.holds(node, 40)) continue;
    if (colour !== scene.colourOf(node)) context.fillStyle = colour = scene.colourOf(node);
    const radius = Math.max(view.radius(node), least);
    if (radius * view.ratio < 1.2) {
      const side = 1.77 * radius; // a square of the same area, which is far quicker
      context.fillRect(view.x(node) - side / 2, view.y(node) - side / 2, side, side);
      continue;
    }
    circle(context, view, node, radius - view.radius(node));
    context.fill();
    if (radius < 2) continue;
    context.lineWidth = Math.min(1, radius / 5);
    context.stroke();
  }
};

function shortened(name) {
  const letters = [...name.slice(0, 4 * LONGEST_LABEL).replace(/\s+/g, " ")];
  if (letters.length <= LONGEST_LABEL) return letters.join("");
  return `${letters.slice(0, LONGEST_LABEL - 1).join("")}…`;
}

/** Writes texts beside points, each in the first place where it covers no earlier one. */
function writer(context, view) {
  const taken = [];
  const free = (x, y, half) =>
    x > half &&
    x < view.width - half &&
    y > LINE / 2 &&
    y < view.height - LINE / 2 &&
    taken.every((box) => Math.abs(box.x - x) > box.half + half || Math.abs(box.y - y) > LINE + 1);
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  Object.assign(context, { strokeStyle: "#ffffffe0", lineWidth: 3 });
  return (text, x, y, gap) => {
    const half = context.measureText(text).width / 2 + 3;
    const inward = clamp(x, half + 1, view.width - half - 1);
    const beside = [
      [inward, y - gap - LINE / 2],
      [inward, y + gap + LINE / 2],
      [x + gap + half, y],
      [x - gap - half, y],
    ];
    const place = (gap ? beside : [[x, y]]).find((point) => free(...point, half));
    if (!place) return false;
    taken.push({ x: place[0], y: place[1], half });
    context.strokeText(text, ...place);
    context.fillText(text, ...place);
    return true;
  };
}

/** Rings, then names for the chosen node, the ringed and the largest, then lit edges' weights. */
netcd.explorer.paintLabels = (context, scene, view) => {
  const { graph, lit, chosen } = scene;
  const ringed = scene.ringed.filter((node) => view.holds(node) && (!lit || lit.members.has(node)));
  Object.assign(context, { strokeStyle: ink, fillStyle: ink, lineWidth: 1.5 });
  for (const node of ringed) {
    circle(context, view, node, 2.5);
    context.stroke();
  }
  if (lit) {
    Object.assign(context, { strokeStyle: "#2f6db5a0", lineWidth: 4 });
    circle(context, view, chosen, 5);
    context.stroke();
  }

  const write = writer(context, view);
  const tried = new Set();
  const name = (node, gap) => {
    if (tried.has(node) || !view.holds(node)) return false;
    tried.add(node);
    return write(shortened(graph.names[node]), view.x(node), view.y(node), view.radius(node) + gap);
  };
  context.font = `700 13px ${FONT}`;
  if (lit) name(chosen, 8);
  context.font = `500 11.5px ${FONT}`;
  const nodes = lit?.nodes ?? scene.shownNodes;
  const plenty = nodes.length <= 100 ? 3 : Math.min(Math.sqrt(view.zoom), 3);
  let room = (plenty * view.width * view.height) / PIXELS_PER_LABEL;
  for (const node of ringed.subarray(0, room / 2)) room -= name(node, 4);
  for (const node of nodes) {
    if (room <= 0 || tried.size > MOST_TRIED) break;
    room -= name(node, 1);
  }

  if (!lit || !graph.weights || lit.edges.length > MOST_WEIGHTS) return;
  Object.assign(context, { font: `italic 10.5px ${FONT}`, fillStyle: "#5a6675" });
  for (const edge of lit.edges) {
    const [from, to] = [graph.sources[edge], graph.targets[edge]];
    const [across, down] = [view.x(to) - view.x(from), view.y(to) - view.y(from)];
    const along = graph.directed ? 0.65 : 0.5;
    if (Math.hypot(across, down) < 50) continue;
    write(number(graph.weights[edge]), view.x(from) + along * across, view.y(from) + along * down, 0);
  }
};
