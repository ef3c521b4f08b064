// A table's rows, apart from how they are shown: their text, their order, search and CSV.
// A row is a position in the stored columns.

const collator = new Intl.Collator("en", { numeric: true });
const FORMULA = /^'*[=+\-@\t\r]/;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const LONGEST = 400;

const isBlank = (value) => value === null || value === "" || Number.isNaN(value);
const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

// The fewest digits that give the stored number back.
function exact(values, row) {
  const value = values[row];
  if (!(values instanceof Float32Array)) return String(value);
  let digits = 6;
  while (Math.fround(value.toPrecision(digits)) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}

// Four digits of the largest and as many decimals for the rest, so that the points line up.
// A value that would keep fewer than two digits gets its own.
function numberStyle({ values, kind }) {
  let [largest, least, whole] = [0, 0, true];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    largest = Math.max(largest, Math.abs(value));
    least = Math.min(least, value);
    whole &&= Number.isInteger(value);
  }
  const wanted = 3 - Math.floor(Math.log10(largest || 1));
  const decimals = whole ? 0 : Math.min(Math.max(wanted, largest < 1e5 ? 1 : 0), 7);
  const fixed = new Intl.NumberFormat("en", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    useGrouping: kind === "float" || largest >= 1e4,
    signDisplay: "negative",
  });
  function format(value) {
    const size = Math.abs(value);
    if (size === 0 || size === Infinity) return fixed.format(value);
    if (size >= 1e16 || size < 1e-6) return value.toExponential(2);
    return whole || size >= 10 ** (1 - decimals) ? fixed.format(value) : value.toPrecision(2);
  }
  const barred = kind === "float" && least === 0 && largest > 0 && values.length > 2;
  return { format, full: barred ? largest : null };
}

// A column has `key(row)` to sort by, `shown(row)` for the eye and `stored(row)` for a file.
function columnOf(column, ids, names) {
  const { values, kind } = column;
  if (kind === "node") {
    const name = (row) => names[values[row]];
    return { ...column, key: name, shown: name, stored: (row) => ids[values[row]] };
  }
  const key = (row) => values[row];
  if (kind === "text" || kind === "name") {
    const stored = (row) => values[row] ?? "";
    const shown = (row) =>
      stored(row).length > LONGEST ? `${stored(row).slice(0, LONGEST - 1)}…` : stored(row);
    return { ...column, key, shown, stored };
  }
  const { format, full } = numberStyle(column);
  const shown = (row) => (isBlank(values[row]) ? "" : format(values[row]));
  const stored = (row) => (isBlank(values[row]) ? "" : exact(values, row));
  return { ...column, numeric: true, full, key, shown, stored };
}

// Blanks come last either way.
function comparing({ key, numeric }, sign) {
  const compare = numeric ? (a, b) => (a > b) - (a < b) : collator.compare;
  return (first, second) => {
    const [a, b] = [key(first), key(second)];
    return isBlank(a) || isBlank(b) ? isBlank(a) - isBlank(b) : sign * compare(a, b);
  };
}

// The collator is slow, but rows that are nearly in order already take it few comparisons.
function roughlySorted(rows, { key }, sign) {
  const padded = (digits) => digits.padStart(12, "0");
  const keys = Array.from(rows, (_, row) => folded(key(row) ?? "").replace(/\d+/g, padded));
  return rows.sort((a, b) => (keys[a] < keys[b] ? -sign : keys[a] === keys[b] ? 0 : sign));
}

// The rule of exporting/spreadsheet.py: an apostrophe before what would run as a formula.
function field(text) {
  const guarded = FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

netcd.Rows = class {
  /** `spec` is that of report/tables.py, unpacked. */
  constructor(spec, ids) {
    this.stored = spec.columns.map((column) => columnOf(column, ids, spec.names));
    /** A node's name stands with its id, and needs no column. */
    this.columns = this.stored.filter(({ kind }) => kind !== "name");
    this.given = spec.order ?? Int32Array.from({ length: spec.rows }, (_, row) => row);
    this.sorted = this.given;
    /** The rows that match the search, in order. */
    this.found = this.given;
    this.words = [];
    this.order = this.givenOrder();
    // What names a row comes first and what orders the rows next, so that a phone shows both.
    const [first, second] = this.columns;
    const paired = first.numeric ? second && !second.numeric : second?.kind === "node";
    const leading = paired ? [first, second] : [first];
    const ordering = this.order ? [this.order.column] : [];
    this.columns = [...new Set([...leading, ...ordering, ...this.columns])];
    /** How many columns name a row. */
    this.leading = leading.length;
  }

  givenOrder() {
    const { given } = this;
    for (const column of this.columns.filter(({ numeric }) => numeric)) {
      for (const sign of [-1, 1]) {
        const compare = comparing(column, sign);
        const inOrder = (row, i) => i === 0 || compare(given[i - 1], row) <= 0;
        if (compare(given[0], given.at(-1)) < 0 && given.every(inOrder)) return { column, sign };
      }
    }
    return null;
  }

  /** Numbers go from the highest and text from A, and the other way round the second time. */
  sortBy(column) {
    const first = column.numeric ? -1 : 1;
    const sign = this.order?.column === column ? -this.order.sign : first;
    this.order = { column, sign };
    const rows = column.numeric ? [...this.given] : roughlySorted([...this.given], column, sign);
    this.sorted = Int32Array.from(rows.sort(comparing(column, sign)));
    this.filter();
  }

  /** Keeps the rows that have every word in their text or their whole numbers. */
  search(text) {
    this.words = folded(text).split(/\s+/).filter(Boolean);
    this.filter();
  }

  filter() {
    this.found = this.sorted;
    for (const word of this.words) {
      this.texts ??= this.searchable();
      this.found = this.found.filter((row) => this.texts[row].includes(word));
    }
  }

  searchable() {
    const parts = this.columns.flatMap(({ kind, stored, shown }) => {
      if (kind === "float") return [];
      return kind === "node" ? [stored, shown] : [stored];
    });
    return Array.from(this.given, (_, row) => folded(parts.map((part) => part(row)).join("\n")));
  }

  /** The rows found, in their order. The byte order mark tells spreadsheets that it is UTF-8. */
  csv() {
    const line = (texts) => `${texts.map(field).join(",")}\r\n`;
    const lines = Array.from(this.found, (row) => line(this.stored.map((c) => c.stored(row))));
    const headings = line(this.stored.map(({ heading }) => heading));
    return new Blob(["\ufeff", headings, lines.join("")], { type: "text/csv" });
  }
};
