// Finds a node by its name or its id, whatever the case and the accents.

const { element, number } = netcd.explorer;

const LISTED = 8;
let boxes = 0;

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** The very id first, then whole matches, then beginnings, then the rest, each the largest first. */
function matches(scene, texts, typed) {
  const wanted = folded(typed.trim());
  const tiers = [[], [], [], []];
  for (const node of wanted ? scene.order : []) {
    const [name, id] = [texts.names[node], texts.ids[node]];
    if (scene.graph.ids[node] === typed) tiers[0].push(node);
    else if (name === wanted || id === wanted) tiers[1].push(node);
    else if (name.startsWith(wanted)) tiers[2].push(node);
    else if (name.includes(wanted) || id.includes(wanted)) tiers[3].push(node);
  }
  return tiers.flat();
}

netcd.explorer.search = (box, scene, choose) => {
  const { names, ids } = scene.graph;
  const [input, list] = [box.querySelector("input"), box.querySelector("ul")];
  list.id = `matches-${boxes++}`;
  input.setAttribute("aria-controls", list.id);
  let [texts, found, active] = [null, [], 0];

  const open = (opened) => {
    list.hidden = !opened;
    input.setAttribute("aria-expanded", opened);
  };
  const pick = (node) => {
    open(false);
    choose(node);
  };
  const option = (node, i) => {
    const id = ids[node] === names[node] ? [] : [" ", element("small", {}, ids[node])];
    const item = element("li", { id: `${list.id}-${i}`, role: "option" }, names[node], ...id);
    item.setAttribute("aria-selected", i === active);
    item.addEventListener("click", () => pick(node));
    return item;
  };
  const show = () => {
    list.replaceChildren(...found.slice(0, LISTED).map(option));
    const rest = found.length - LISTED;
    const remark = found.length ? rest > 0 && `and ${number(rest)} more` : "No match";
    if (remark) list.append(element("li", { role: "status" }, element("small", {}, remark)));
    input.setAttribute("aria-activedescendant", `${list.id}-${active}`);
    open(input.value.trim() !== "");
  };

  input.addEventListener("input", () => {
    texts ??= { names: names.map(folded), ids: ids.map(folded) };
    [found, active] = [matches(scene, texts, input.value), 0];
    show();
  });
  input.addEventListener("keydown", (event) => {
    const listed = Math.min(found.length, LISTED);
    const step = { ArrowDown: 1, ArrowUp: listed - 1 }[event.key];
    if (event.key === "Escape") open(false);
    if (!listed || event.isComposing) return;
    if (event.key === "Enter") pick(found[active]);
    if (step === undefined) return;
    event.preventDefault();
    active = (active + step) % listed;
    show();
  });
  input.addEventListener("blur", () => open(false));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
};
