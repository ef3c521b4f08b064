// Dots, rings and labels.

const { clamp, number } = netcd.explorer;
const { ink } = netcd.theme;

const BATCH = 2048;
const LINE = 14;
const LONGEST_LABEL = 26;
const LETTERED = 0.055; // the share of the whole view that names may cover
const MOST_SPARED = 150;
const MOST_RINGS_FIRST = 12;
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

/** Writes texts beside points, each in the first place where it covers no earlier one and
 * none of the `spared` dots. The function that it returns gives the area that a text took. */
function writer(context, view, spared) {
  const taken = spared.map((node) => {
    const radius = view.radius(node);
    return { x: view.x(node), y: view.y(node), half: radius - 2, rise: radius - 2 };
  });
  const free = (x, y, half) =>
    x > half &&
    x < view.width - half &&
    y > LINE / 2 &&
    y < view.height - LINE / 2 &&
    taken.every(
      (box) => Math.abs(box.x - x) > box.half + half || Math.abs(box.y - y) > box.rise + LINE / 2,
    );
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
    const places = gap ? beside : [[x, y]];
    const place =
      places.find((point) => free(...point, half)) ?? (taken.length === spared.length && places[0]);
    if (!place) return 0;
    taken.push({ x: place[0], y: place[1], half, rise: LINE / 2 + 1 });
    context.strokeText(text, ...place);
    context.fillText(text, ...place);
    return Math.max(2 * half, 60) * LINE;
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

  const nodes = lit?.nodes ?? scene.shownNodes;
  const spared = new Set(lit ? [chosen] : []);
  for (const node of nodes) {
    if (spared.size > MOST_SPARED || view.radius(node) < 4.5) break;
    if (view.holds(node)) spared.add(node);
  }
  const write = writer(context, view, [...spared]);
  const tried = new Set();
  const name = (node, gap) => {
    if (tried.has(node) || !view.holds(node)) return 0;
    tried.add(node);
    return write(shortened(graph.names[node]), view.x(node), view.y(node), view.radius(node) + gap);
  };
  context.font = `700 13px ${FONT}`;
  if (lit) name(chosen, 8);
  context.font = `500 11.5px ${FONT}`;
  const plenty = Math.min((nodes.length <= 100 ? 1.5 : 1) * view.zoom ** 0.4, 3);
  let room = plenty * LETTERED * view.width * view.height;
  for (const node of ringed.subarray(0, MOST_RINGS_FIRST)) room -= name(node, 4);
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
    write(
      number(graph.weights[edge]),
      view.x(from) + along * across,
      view.y(from) + along * down,
      0,
    );
  }
};
