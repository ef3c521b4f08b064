// Menus that choose a chart's components. The views follow charts/biplots.py and factor_images.py.
const AXES = 8;
const AXIS_COLOUR = "#8c2d3c";
const ALIKE = 0.85;
const REACH = 0.85;
const TILT = Math.PI / 9;
const STEMS_UP_TO = 60;
const NAMED = 8;
const ALL_NAMED_UP_TO = 20;

function control(figure, caption, field) {
  const label = document.createElement("label");
  label.append(`${caption} `, field);
  figure.querySelector("[data-format]").before(label);
  return field;
}

function menu(figure, caption, count, chosen, optional = false) {
  const select = document.createElement("select");
  if (optional) select.add(new Option("None", -1));
  for (let k = 0; k < count; k++) select.add(new Option(`Component ${k + 1}`, k));
  select.value = chosen;
  return control(figure, caption, select);
}

function line([x0, y0], [x1, y1], color) {
  return { type: "line", x0, y0, x1, y1, line: { color, width: 1 } };
}

function label([x, y], text, color) {
  const look = { bgcolor: "rgba(255,255,255,0.75)", font: { size: 11, color } };
  return { x, y, text, showarrow: false, yanchor: y < 0 ? "top" : "bottom", ...look };
}

// The range of each coordinate, with the origin in it.
function bounds(points) {
  return points[0].map((_, k) => {
    const column = points.map((point) => point[k]);
    const [low, high] = [Math.min(0, ...column), Math.max(0, ...column)];
    return { low, high, extent: high - low || 1 };
  });
}

function camera(box, degrees) {
  if (box.length === 2) return (point) => point;
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
  return (point) => {
    const [a, b, c] = point.map((value, k) => value / box[k].extent);
    return [a * cos + b * sin, (b * cos - a * sin) * Math.sin(TILT) + c * Math.cos(TILT)];
  };
}

function longest(items, box, count) {
  const size = ({ at }) => Math.hypot(...at.map((value, k) => value / box[k].extent));
  const sized = items.map((item) => ({ ...item, size: size(item) })).filter((item) => item.size);
  return sized.sort((a, b) => b.size - a.size).slice(0, count);
}

// Of many axes, only the longest in each direction.
function spread(axes, box) {
  const dot = (a, b) => box.reduce((sum, { extent }, k) => sum + (a[k] * b[k]) / extent ** 2, 0);
  const apart = (a, b) => axes.length <= AXES || dot(a.at, b.at) < ALIKE * a.size * b.size;
  const taken = [];
  for (const axis of longest(axes, box, axes.length)) {
    if (taken.length < AXES && taken.every((other) => apart(axis, other))) taken.push(axis);
  }
  return taken;
}

function stretched(axes, box) {
  const room = (value, { low, high, extent }) => Math.max(value < 0 ? -low : high, extent / 4);
  const shares = axes.flatMap(({ at }) => at.map((v, k) => Math.abs(v) / room(v, box[k])));
  const factor = REACH / Math.max(...shares);
  return axes.map(({ name, at }) => ({ name, at: at.map((value) => value * factor) }));
}

// Of names that would cover each other, the earlier stays.
function clear(items, [across, up], spacing) {
  const kept = [];
  const apart = (a, b) =>
    Math.abs(a.at[0] - b.at[0]) > 0.006 * (a.name.length + b.name.length) * across.extent ||
    Math.abs(a.at[1] - b.at[1]) > spacing * up.extent;
  for (const item of items) if (kept.every((other) => apart(item, other))) kept.push(item);
  return kept;
}

function view(plot, { titles, dots, axes }, chosen, degrees) {
  const pick = (row) => chosen.map((k) => row[k]);
  const traces = dots.map((rows) => rows.map(pick));
  const points = traces.flat();
  const box = bounds(points);
  const project = camera(box, degrees);
  const flat = traces.map((rows) => rows.map(project));
  const frame = bounds(flat.flat());
  const [shapes, annotations] = [[], []];
  if (chosen.length === 3) {
    box.forEach(({ low, high, extent }, k) => {
      const along = (value) => project(box.map((_, other) => (other === k ? value : 0)));
      const end = along(high + 0.1 * extent);
      shapes.push(line(along(low), end, netcd.theme.ink));
      annotations.push(label(end, titles[chosen[k]], netcd.theme.ink));
    });
    for (const [a, b, c] of points.length <= STEMS_UP_TO ? points : []) {
      shapes.push(line(project([a, b, 0]), project([a, b, c]), netcd.theme.muted));
    }
  }
  const directions = axes.map(({ name, direction }) => ({ name, at: pick(direction) }));
  const ends = stretched(spread(directions, box), box);
  for (const end of ends) end.at = project(end.at);
  shapes.push(...ends.map(({ at }) => line([0, 0], at, AXIS_COLOUR)));
  annotations.push(...clear(ends, frame, 0.03).map(({ name, at }) => label(at, name, AXIS_COLOUR)));
  const named = flat.flatMap((rows, trace) =>
    rows.map((at, row) => ({ name: plot.data[trace].hovertext[row], at })),
  );
  const few = named.length <= ALL_NAMED_UP_TO;
  const outermost = clear(longest(named, frame, 200), frame, few ? 0.03 : 0.08);
  for (const { name, at } of outermost.slice(0, few ? ALL_NAMED_UP_TO : NAMED)) {
    annotations.push({ ...label(at, name, netcd.theme.ink), yanchor: "bottom", yshift: 5 });
  }
  const layout = { shapes, annotations };
  ["xaxis", "yaxis"].forEach((side, k) => {
    layout[`${side}.title.text`] = titles[chosen[k]];
    layout[`${side}.visible`] = chosen.length === 2;
    layout[`${side}.autorange`] = true;
  });
  const [x, y] = [0, 1].map((k) => flat.map((rows) => rows.map((point) => point[k])));
  const hovertemplate = `%{hovertext}${chosen.length === 2 ? "<br>%{x:.3~g}, %{y:.3~g}" : ""}`;
  return Plotly.update(plot, { x, y, hovertemplate }, layout);
}

function offerViews(figure, plot, offer) {
  const count = offer.titles.length;
  const menus = [
    menu(figure, "Across", count, 0),
    menu(figure, "Against", count, 1),
    menu(figure, "Third", count, -1, true),
  ];
  const slider = { type: "range", min: 0, max: 360, step: 5, value: 30, disabled: true };
  const turn = control(figure, "Turn", Object.assign(document.createElement("input"), slider));
  for (const field of [...menus, turn]) {
    field.addEventListener("input", () => {
      const chosen = menus.map(({ value }) => Number(value)).filter((k) => k >= 0);
      turn.disabled = chosen.length < 3;
      view(plot, offer, chosen, Number(turn.value));
    });
  }
}

function offerImages(figure, plot, { rows, columns }) {
  const select = menu(figure, "Show", rows[0].length, 0);
  select.addEventListener("input", () => {
    const k = Number(select.value);
    const z = rows.map((row) =>
      columns.map((column) => Number((row[k] * column[k]).toPrecision(3))),
    );
    const sizes = Float64Array.from(z.flat().filter(Boolean), Math.abs).sort();
    const pooled = Math.max(plot.data[0].dx, plot.data[0].dy) > 1;
    const most = sizes[Math.round((sizes.length - 1) * (pooled ? 0.98 : 1))] ?? 1;
    Plotly.restyle(plot, { z: [z], zmin: -most, zmax: most });
  });
}

netcd.offerComponents = (figure, plot, { components, factors } = {}) => {
  if (components) offerViews(figure, plot, components);
  if (factors) offerImages(figure, plot, factors);
};
