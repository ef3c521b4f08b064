// Mouse, touch and keyboard. The plain wheel and one finger are left to scroll the page.

const { clamp, element } = netcd.explorer;

const STEP = 60;
const ZOOM = 1.6;
const LEAST_DRAG = 4;

function pointIn(canvas, { clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

function showTip(tip, { scene, view }, node) {
  tip.hidden = node === null;
  if (node === null) return;
  const known = [...new Set([scene.colour, scene.size])].filter((field) => field?.has(node));
  tip.replaceChildren(
    element("strong", {}, scene.graph.names[node]),
    ...known.map((f) => element("span", {}, `${f.title}: ${f.nameOf(f.values[node])}`)),
  );
  const left = clamp(view.x(node) - tip.offsetWidth / 2, 0, view.width - tip.offsetWidth);
  tip.style.left = `${left}px`;
  tip.style.top = `${view.y(node) + view.radius(node) + 14}px`;
}

function pointer(stage, tip, choose) {
  const { canvas, scene } = stage;
  let [held, dragged, reach] = [null, false, 6];
  const nodeAt = (event) => scene.nodeAt(stage.view, ...pointIn(canvas, event), reach);
  canvas.addEventListener("pointerdown", (event) => {
    [dragged, reach] = [false, event.pointerType === "touch" ? 16 : 6];
    if (event.pointerType === "touch" || event.button) return;
    held = pointIn(canvas, event);
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch") return;
    const node = held ? null : nodeAt(event);
    showTip(tip, stage, node);
    canvas.style.cursor = node === null ? "" : "pointer";
    if (!held) return;
    const [x, y] = pointIn(canvas, event);
    dragged ||= Math.hypot(x - held[0], y - held[1]) > LEAST_DRAG;
    if (!dragged) return;
    stage.move(x - held[0], y - held[1]);
    held = [x, y];
  });
  canvas.addEventListener("lostpointercapture", () => {
    held = null;
  });
  canvas.addEventListener("pointerleave", () => showTip(tip, stage, null));
  canvas.addEventListener("click", (event) => dragged || choose(nodeAt(event)));
  canvas.addEventListener("dblclick", (event) => stage.zoom(2, ...pointIn(canvas, event)));
  const wheel = (event) => {
    showTip(tip, stage, null);
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    stage.zoom(Math.exp(-clamp(event.deltaY, -30, 30) / 100), ...pointIn(canvas, event));
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}

function twoFingers(stage) {
  let last = null;
  const follow = (event) => {
    const before = last;
    last = null;
    if (event.targetTouches.length !== 2 || !event.cancelable) return;
    event.preventDefault();
    const [[x0, y0], [x1, y1]] = [...event.targetTouches].map((t) => pointIn(stage.canvas, t));
    last = { x: (x0 + x1) / 2, y: (y0 + y1) / 2, span: Math.hypot(x1 - x0, y1 - y0) || 1 };
    if (!before || event.type === "touchstart") return;
    stage.move(last.x - before.x, last.y - before.y);
    stage.zoom(last.span / before.span, last.x, last.y);
  };
  for (const type of ["touchstart", "touchmove"]) {
    stage.canvas.addEventListener(type, follow, { passive: false });
  }
}

function keyboard(stage, choose) {
  const step = (by) => {
    const { shownNodes, chosen } = stage.scene;
    const at = shownNodes.indexOf(chosen);
    choose(shownNodes.at(at < 0 ? Math.min(by, 0) : (at + by) % shownNodes.length) ?? null);
  };
  const actions = {
    arrowleft: () => stage.move(STEP, 0),
    arrowright: () => stage.move(-STEP, 0),
    arrowup: () => stage.move(0, STEP),
    arrowdown: () => stage.move(0, -STEP),
    "+": () => stage.zoom(ZOOM),
    "=": () => stage.zoom(ZOOM),
    "-": () => stage.zoom(1 / ZOOM),
    0: () => stage.showAll(),
    n: () => step(1),
    p: () => step(-1),
    escape: () => choose(null),
  };
  stage.canvas.addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

/** A node that is pointed at is chosen in place. Any other is brought into view. */
netcd.explorer.gestures = (figure, stage, chooseInPlace, choose) => {
  pointer(stage, figure.querySelector(".tip"), chooseInPlace);
  twoFingers(stage);
  keyboard(stage, choose);
  figure.querySelector("[name=in]").addEventListener("click", () => stage.zoom(ZOOM));
  figure.querySelector("[name=out]").addEventListener("click", () => stage.zoom(1 / ZOOM));
  figure.querySelector("[name=all]").addEventListener("click", () => stage.showAll());
};
