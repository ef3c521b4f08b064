// The drawing of a network. This file joins the parts, which put themselves on `netcd.explorer`.

const parts = {
  /** An element whose children are elements, or strings that stay text. */
  element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  },

  /** Four digits, or all those before the point. */
  number(value) {
    const size = Math.abs(value);
    if (size && (size < 1e-5 || size >= 1e15) && size < Infinity) return value.toExponential(2);
    const digits = size < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 };
    return value.toLocaleString("en", digits);
  },

  clamp: (value, least, most) => Math.min(Math.max(value, least), most),
};
netcd.explorer = parts;

function describe({ graph, shown, shownNodes, shownEdges }, node) {
  const of = (some, all, [one, many]) =>
    `${some < all ? `${parts.number(some)} of ` : ""}${parts.number(all)} ${all === 1 ? one : many}`;
  const lines = graph.noun[0] === "node" ? ["edge", "edges"] : ["line", "lines"];
  const counts = [
    of(shownNodes.length, graph.count, graph.noun),
    of(shownEdges.length, graph.targets.length, lines),
  ].join(" and ");
  if (node === null) return `${counts}.`;
  return `${counts}. ${graph.names[node]} is chosen${shown[node] ? "" : ", but hidden"}.`;
}

netcd.draws(".explorer", async (figure, packed) => {
  const [spec, ids] = await Promise.all([netcd.unpack(packed), netcd.ids(packed.network)]);
  const graph = new parts.Graph(spec, ids);
  const fields = spec.fields.map((field) => new parts.Field(field));
  const scene = new parts.Scene(graph, fields[1], fields[0], fields[spec.rings]);
  figure.style.setProperty("--aspect", parts.clamp(graph.width / graph.height || 1, 1, 1.25));
  const stage = new parts.Stage(figure.querySelector("canvas"), scene);

  let pointedAt = null;
  const choose = (node) => netcd.choose(spec.network, node);
  const chooseInPlace = (node) => {
    pointedAt = node;
    choose(node);
  };
  const report = () => {
    figure.querySelector(".status [role=status]").textContent = describe(scene, scene.chosen);
  };
  const showChoice = () =>
    parts.showChoice(figure.querySelector(".chosen"), scene, fields, choose, stage.canvas);

  parts.search(figure.querySelector(".search"), scene, choose);
  parts.gestures(figure, stage, chooseInPlace, choose);
  parts.controls(figure, scene, fields, () => {
    stage.repaint();
    showChoice();
    report();
  });
  figure.querySelector("[name=save]").addEventListener("click", async () => {
    netcd.save(await parts.picture(stage), figure, "png");
  });
  netcd.onChoice(spec.network, (node) => {
    scene.choose(node);
    stage.relight();
    if (node !== null && node !== pointedAt) stage.frame(node);
    pointedAt = null;
    showChoice();
    report();
  });
  await stage.usable;
});
