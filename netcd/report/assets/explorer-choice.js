// The panel about the chosen node: its scores and ranks, groups, properties and neighbours.

const { element, number } = netcd.explorer;

const FIRST_LISTED = 8;
const MORE_LISTED = 100;

function fact(field, node) {
  const value = element("dd", {}, field.nameOf(field.values[node]));
  if (field.kind === "place") value.prepend("rank ");
  if (field.kind === "score" && Number.isFinite(field.values[node])) {
    value.append(" ", element("small", {}, `rank ${number(field.rank(node))}`));
  }
  return element("div", {}, element("dt", {}, field.title), value);
}

/** The heaviest edges first, and then those to the largest nodes. */
function neighbours(title, edges, scene, choose) {
  const { graph, shares, chosen } = scene;
  const end = (edge) => graph.otherEnd(edge, chosen);
  const weight = (edge) => graph.weights?.[edge] ?? 0;
  edges.sort((a, b) => weight(b) - weight(a) || shares[end(b)] - shares[end(a)]);
  const item = (edge) => {
    const button = element(
      "button",
      { type: "button", onclick: () => choose(end(edge)) },
      element("span", { className: "swatch", style: `--colour: ${scene.colourOf(end(edge))}` }),
      element("span", { className: "text" }, graph.names[end(edge)]),
    );
    if (graph.weights) button.append(element("small", {}, number(weight(edge))));
    return element("li", {}, button);
  };

  const list = element("ul", { ariaLabel: title });
  const more = element("button", { type: "button", className: "more" });
  const extend = (count) => {
    const items = edges.slice(list.children.length, list.children.length + count).map(item);
    list.append(...items);
    more.textContent = `${number(edges.length - list.children.length)} more`;
    if (list.children.length === edges.length) more.remove();
    return items[0];
  };
  more.addEventListener("click", () => extend(MORE_LISTED).firstChild.focus());
  const about = number(edges.length) + (graph.weights && edges.length ? ", by weight" : "");
  const heading = element("h5", {}, `${title} `, element("small", {}, about));
  const whole = element("div", {}, heading, list, more);
  extend(FIRST_LISTED);
  return whole;
}

/** Focus that was in the panel stays there, or goes to the canvas when the panel closes. */
netcd.explorer.showChoice = (panel, scene, fields, choose, canvas) => {
  const { graph, chosen: node } = scene;
  const focused = panel.contains(document.activeElement);
  panel.hidden = node === null;
  if (focused) (node === null ? canvas : panel).focus({ preventScroll: true });
  if (node === null) return panel.replaceChildren();

  const [name, id] = [graph.names[node], graph.ids[node]];
  const close = { type: "button", ariaLabel: "Choose none", onclick: () => choose(null) };
  const heading = element("h5", {}, name, ...(id === name ? [] : [" ", element("small", {}, id)]));
  const edges = graph.edgesAt(node);
  const lists = graph.directed
    ? {
        "Edges out": edges.filter((edge) => graph.sources[edge] === node),
        "Edges in": edges.filter((edge) => graph.targets[edge] === node),
      }
    : { Neighbours: edges };
  const told = fields.filter((f) => f.has(node) && (f.numeric || f.values[node] !== name));
  panel.replaceChildren(
    element("header", {}, heading, element("button", close, "×")),
    element("dl", {}, ...told.map((field) => fact(field, node))),
    ...Object.entries(lists).map(([title, own]) => neighbours(title, own, scene, choose)),
  );
  if (panel.dataset.node !== id) panel.parentElement.scrollTop = 0;
  panel.dataset.node = id;
};
