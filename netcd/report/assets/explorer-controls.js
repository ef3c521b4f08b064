// The choice of colour, size and filter, and the legend, whose entries hide and show their nodes.

const { element, number } = netcd.explorer;

const MOST_SUGGESTED = 200;
let lists = 0;

/** Sentences on what is drawn, apart from colours and rings. */
netcd.explorer.remarks = ({ graph, size, filter }) => {
  const range = size?.sorted.length && [0, -1].map((at) => size.nameOf(size.sorted.at(at)));
  if (range && size.lowestFirst) range.reverse();
  return [
    range && `Size: ${size.title}, from ${range[0]} to ${range[1]}.`,
    filter && `Only ${filter}.`,
    graph.weights && "Where lines are few, wider ones weigh more.",
    graph.weights?.some((weight) => weight < 0) && "Dashed red ones are negative.",
    graph.directed && "Where lines are few, arrows show direction.",
  ].filter(Boolean);
};

function entry({ name, colour, slices = [colour], count, hidden }, look, toggle) {
  const stops = slices.map((slice, i) => `${slice} 0 ${(i + 1) / slices.length}turn`);
  const style = `--colour: ${colour}; --fill: conic-gradient(${stops})`;
  const button = element(
    "button",
    { type: "button" },
    element("span", { className: look, style }),
    element("span", { className: "text" }, name),
    element("small", {}, number(count)),
  );
  button.setAttribute("aria-pressed", !hidden);
  button.addEventListener("click", () => {
    const hide = button.getAttribute("aria-pressed") === "true";
    button.setAttribute("aria-pressed", !hide);
    toggle(hide);
  });
  return button;
}

function showLegend(legend, scene, update) {
  const entries = scene.classes
    .filter(({ count }) => count)
    .map((own) =>
      entry(own, "swatch", (hidden) => {
        own.hidden = hidden;
        update();
      }),
    );
  legend.replaceChildren(element("h5", {}, scene.colour.title), ...entries);
  if (scene.rings) {
    const { title: name, sorted } = scene.rings;
    const rings = {
      name,
      colour: netcd.theme.ink,
      count: sorted.length,
      hidden: !scene.ringsShown,
    };
    const toggle = (hidden) => {
      scene.ringsShown = !hidden;
      update();
    };
    legend.append(element("h5", {}, "Rings"), entry(rings, "swatch ring", toggle));
  }
  legend.append(...netcd.explorer.remarks(scene).map((text) => element("p", {}, text)));
}

/** A test of nodes and its wording, or nothing while the boxes are empty. */
function rangeFilter(field, least, most) {
  if (!least && !most) return [];
  const [low, high] = [Number(least || -Infinity), Number(most || Infinity)];
  const words = [field.title, least && `from ${least}`, most && `up to ${most}`];
  const passes = (node) => field.values[node] >= low && field.values[node] <= high;
  return [passes, words.filter(Boolean).join(" ")];
}

/** The value that was typed, or else all that contain it. */
function textFilter(field, text) {
  if (!text) return [];
  const groups = field.groups();
  const same = groups.filter((value) => field.nameOf(value) === text);
  const contains = (value) => field.nameOf(value).toLowerCase().includes(text.toLowerCase());
  const kept = new Set(same.length ? same : groups.filter(contains));
  const passes = (node) => kept.has(field.values[node]);
  return [passes, `${field.title} ${same.length ? "" : "containing "}“${text}”`];
}

netcd.explorer.controls = (figure, scene, fields, changed) => {
  const named = (name) => figure.querySelector(`[name=${name}]`);
  const [least, most, text] = ["least", "most", "text"].map(named);
  const suggestions = figure.querySelector("datalist");
  suggestions.id = `values-${lists++}`;
  text.setAttribute("list", suggestions.id);

  const update = () => {
    scene.update();
    changed();
  };
  const legend = () => showLegend(figure.querySelector(".legend"), scene, update);
  const offer = (name, options, first, apply) => {
    const select = named(name);
    select.replaceChildren(...options.map((field, i) => new Option(field?.title ?? "None", i)));
    select.selectedIndex = options.indexOf(first);
    select.addEventListener("change", () => {
      apply(options[select.selectedIndex]);
      legend();
      update();
    });
  };

  let filtered = null;
  const filter = () => {
    const made = filtered?.numeric
      ? rangeFilter(filtered, least.value, most.value)
      : textFilter(filtered, text.value);
    [scene.passes = () => true, scene.filter] = made;
  };
  for (const input of [least, most, text]) {
    input.addEventListener("input", () => {
      filter();
      legend();
      update();
    });
  }

  const colours = fields.flatMap((field) => [field, field.asGroups()]).filter(Boolean);
  const sizes = [null, ...fields.filter((field) => field.numeric)];
  offer("colour", colours, scene.colour, (field) => scene.colourBy(field));
  offer("size", sizes, scene.size, (field) => scene.sizeBy(field));
  offer("filter", [null, ...fields], null, (field) => {
    filtered = field;
    least.value = most.value = text.value = "";
    figure.querySelector(".range").hidden = !field?.numeric;
    figure.querySelector(".match").hidden = !field || field.numeric;
    if (field?.numeric) {
      least.placeholder = field.nameOf(field.sorted[0] ?? 0);
      most.placeholder = field.nameOf(field.sorted.at(-1) ?? 0);
    } else if (field) {
      const common = field.groups().slice(0, MOST_SUGGESTED);
      suggestions.replaceChildren(...common.map((value) => new Option("", field.nameOf(value))));
    }
    filter();
  });
  legend();
};
