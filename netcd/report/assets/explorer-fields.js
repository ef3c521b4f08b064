// A result or a property with a value for each node, and the classes of colour that it falls into.

const { number } = netcd.explorer;
const { palette } = netcd.theme;

const RAMP = ["#e3cf57", "#9cc65a", "#4fb275", "#23938b", "#2e6d8e", "#414487", "#440154"];
const PALE = "#ee9690 #9ccb78 #b09be3 #eebb80 #6cc9c3 #e6a3d8 #c4c263 #93aee6 #bf9c80".split(" ");
const QUANTILES = [0.2, 0.4, 0.6, 0.8, 0.95, 0.99];
const MOST_WHOLE_GROUPS = 200;

/** How many of the sorted values pass a test that only the lowest pass. */
function countLowest(sorted, passes) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(sorted[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

class Field {
  #sorted;

  /** `kind` is one of those in report/node_fields.py. `names` are those of the `groups`. */
  constructor({ title, kind, values, groups, names, lowestFirst }) {
    Object.assign(this, { title, kind, values });
    this.lowestFirst = lowestFirst ?? kind === "place";
    this.numeric = kind !== "group";
    this.names = groups && new Map(Array.from(groups, (group, i) => [group, names[i]]));
  }

  has(node) {
    return this.values[node] !== null && !Number.isNaN(this.values[node]);
  }

  nameOf(value) {
    if (this.kind === "number" && Number.isInteger(value)) return String(value);
    return this.numeric ? number(value) : (this.names?.get(value) ?? String(value));
  }

  /** The finite values, in rising order. */
  get sorted() {
    this.#sorted ??= Float64Array.from(this.values).filter(Number.isFinite).sort();
    return this.#sorted;
  }

  /** 1 for the best. Equal values share the best of their ranks. */
  rank(node) {
    if (this.lowestFirst) return countLowest(this.sorted, (value) => value < this.values[node]) + 1;
    return this.sorted.length - countLowest(this.sorted, (value) => value <= this.values[node]) + 1;
  }

  /** From 0 for the worst to 1 for the best. Positive scores that are best when low are inverted. */
  shares() {
    const [least, most] = [this.sorted[0], this.sorted.at(-1)];
    return new Float32Array(this.values.length).map((_, node) => {
      if (!Number.isFinite(this.values[node])) return 0;
      const value = this.values[node];
      const share = most > least ? (value - least) / (most - least) : 0.15;
      if (this.kind === "place") return 1 - 0.9 * share;
      if (!this.lowestFirst || most === least) return share;
      return (1 - share) * (least > 0 ? least / value : 1);
    });
  }

  /** Whole numbers may be codes, such as those of departments. Null if they cannot be. */
  asGroups() {
    if (this.kind !== "number" || !this.sorted.every(Number.isInteger)) return null;
    if (new Set(this.sorted).size > MOST_WHOLE_GROUPS) return null;
    return new Field({ title: `${this.title}, as groups`, kind: "group", values: this.values });
  }

  /** The distinct values, the commonest first, and of equals the one met first in `order`. */
  groups(order = this.values.keys()) {
    const counts = new Map();
    for (const node of order) {
      if (this.has(node)) counts.set(this.values[node], (counts.get(this.values[node]) ?? 0) + 1);
    }
    return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
  }

  /** The legend's `classes`, with names, colours and counts, and each node's class and colour. */
  colouring(order, members) {
    const { classes, classOf, paleOf } = this.numeric ? this.#ranges() : this.#categories(order);
    const none = classes.push({ name: "No value", colour: netcd.theme.muted }) - 1;
    for (const each of classes) each.count = 0;
    const of = new Uint8Array(this.values.length);
    for (let node = 0; node < of.length; node++) {
      of[node] = this.has(node) ? classOf(this.values[node]) : none;
      classes[of[node]].count += members?.[node] ?? 1;
    }
    const colours = Array.from(of, (i, node) => paleOf?.(this.values[node]) ?? classes[i].colour);
    return { classes, classOf: of, colours };
  }

  #categories(order) {
    const groups = this.groups(order);
    const own = groups.slice(0, palette.length);
    const classes = own.map((value, i) => ({ name: this.nameOf(value), colour: palette[i] }));
    const rest = groups.slice(own.length);
    const pale = new Map(rest.map((value, i) => [value, PALE[i % PALE.length]]));
    const how = rest.length > PALE.length ? "pale colours that repeat" : "pale colours";
    const many = `${number(rest.length)} other groups, in ${how}`;
    const name = rest.length === 1 ? this.nameOf(rest[0]) : many;
    const places = new Map(own.map((value, i) => [value, i]));
    return {
      classes: [...classes, { name, colour: PALE[0], slices: PALE.slice(0, rest.length) }],
      paleOf: (value) => pale.get(value),
      classOf: (value) => places.get(value) ?? own.length,
    };
  }

  // Scores have long tails, so the classes are by quantile, and narrower at the top.
  #ranges() {
    const { sorted } = this;
    const distinct = sorted.filter((value, i) => value !== sorted[i - 1]);
    const cuts = QUANTILES.map((share) => sorted[Math.floor(share * (sorted.length - 1))]);
    const tops = [...new Set(distinct.length > RAMP.length ? [...cuts, sorted.at(-1)] : distinct)];
    const ramp = this.lowestFirst ? RAMP.toReversed() : RAMP;
    const classes = tops.map((top, i) => {
      const least = sorted[i ? countLowest(sorted, (value) => value <= tops[i - 1]) : 0];
      return {
        name: least < top ? `${this.nameOf(least)} to ${this.nameOf(top)}` : this.nameOf(top),
        colour: ramp[Math.round((i * (ramp.length - 1)) / (tops.length - 1 || 1))],
      };
    });
    classes.push({ name: "Infinite", colour: netcd.theme.ink });
    const classOf = (value) =>
      Number.isFinite(value) ? countLowest(tops, (top) => top < value) : tops.length;
    return { classes, classOf };
  }
}

netcd.explorer.Field = Field;
