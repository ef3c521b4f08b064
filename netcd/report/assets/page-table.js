// Shows a table a page of rows at a time. Columns that do not fit side by side are split into
// bands, each led by those that name a row: the screen shows one band at a time, and paper all.

const PAGE_ROWS = 12;
const PRINTED_ROWS = 30;
const PRINTED_WIDTH = 780; // A4 within its margins, before page-print.css scales it

const count = (number) => number.toLocaleString("en");

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addHeading(line, column, order) {
  const cell = add(line, "th", { scope: "col", className: column.numeric ? "n" : "" });
  if (order?.column === column) cell.ariaSort = order.sign > 0 ? "ascending" : "descending";
  const button = add(cell, "button", { type: "button" });
  for (const part of column.heading.split(/(?<=_)/)) {
    if (button.firstChild) add(button, "wbr");
    button.append(part);
  }
}

function addCell(line, column, row) {
  const [cell, text] = [line.insertCell(), column.shown(row)];
  if (column.kind === "node") {
    add(cell, "button", { type: "button", textContent: text }).dataset.node = column.values[row];
    if (column.stored(row) !== text) add(cell, "small", { textContent: column.stored(row) });
    return;
  }
  cell.textContent = text;
  if (!column.numeric) return;
  Object.assign(cell, { className: "n", title: column.stored(row) });
  if (column.full && text)
    cell.style.setProperty("--bar", Math.min(column.key(row) / column.full, 1));
}

function fill(table, { columns, order }, rows) {
  table.replaceChildren();
  const [headings, body] = [table.createTHead().insertRow(), table.createTBody()];
  for (const column of columns) addHeading(headings, column, order);
  for (const row of rows) {
    const line = body.insertRow();
    for (const column of columns) addCell(line, column, row);
  }
}

// Lists of column numbers, from the least width of each column of a table that shows them all.
function bandsOf(table, leading, room) {
  table.style.width = "0";
  const widths = [...table.rows[0].cells].map((cell) => cell.getBoundingClientRect().width);
  table.style.width = "";
  const names = [...widths.keys()].slice(0, leading);
  const bands = [[...names]];
  for (let column = leading; column < widths.length; column++) {
    const used = bands.at(-1).reduce((sum, kept) => sum + widths[kept], 0);
    if (used + widths[column] > room && bands.at(-1).length > leading) bands.push([...names]);
    bands.at(-1).push(column);
  }
  return bands;
}

function showBand(table, band) {
  for (const { cells } of table.rows) {
    for (const cell of cells) cell.hidden = !band.includes(cell.cellIndex);
  }
}

function orderInWords(order) {
  if (!order) return "Choose a heading to sort.";
  const ways = order.column.numeric ? ["highest first", "lowest first"] : ["Z to A", "A to Z"];
  return `Sorted by ${order.column.heading}, ${ways[Number(order.sign > 0)]}.`;
}

// Its buttons are never truly disabled, which would drop the keyboard's focus.
function pagerOf(element, turn) {
  const [back, status, on] = element.children;
  for (const [button, step] of [
    [back, -1],
    [on, 1],
  ]) {
    button.addEventListener("click", () => button.ariaDisabled === "true" || turn(step));
  }
  return (text, page, pages) => {
    element.hidden = !text;
    status.textContent = text;
    back.hidden = on.hidden = pages < 2;
    back.ariaDisabled = page === 0;
    on.ariaDisabled = page >= pages - 1;
  };
}

class TableView {
  start = 0;
  /** A column of the band that is shown. */
  column = 0;
  chosen = null;

  constructor(figure, rows) {
    Object.assign(this, { figure, rows, table: figure.querySelector("table") });
    this.rowPager = pagerOf(figure.querySelector("[data-turns=rows]"), (step) => {
      this.start += step * PAGE_ROWS;
      this.show();
    });
    this.columnPager = pagerOf(figure.querySelector("[data-turns=columns]"), (step) => {
      this.column = this.bands[this.band + step][rows.leading];
      this.show();
    });
  }

  range(length) {
    const { found, given } = this.rows;
    if (!found.length) return "No row matches.";
    const end = Math.min(this.start + length, found.length);
    const total = `${count(found.length)}${found.length < given.length ? " found" : ""}`;
    return `Rows ${count(this.start + 1)}–${count(end)} of ${total}`;
  }

  show() {
    const { table, rows, start } = this;
    fill(table, rows, rows.found.subarray(start, start + PAGE_ROWS));
    this.bands = bandsOf(table, rows.leading, table.parentElement.clientWidth);
    this.band = Math.max(
      0,
      this.bands.findIndex((band) => band.includes(this.column)),
    );
    showBand(table, this.bands[this.band]);
    const bands = this.bands.length;
    this.columnPager(
      bands > 1 ? `More columns: ${this.band + 1} of ${bands}` : "",
      this.band,
      bands,
    );
    this.rowPager(
      this.range(PAGE_ROWS),
      start / PAGE_ROWS,
      Math.ceil(rows.found.length / PAGE_ROWS),
    );
    this.figure.querySelector(".order").textContent = orderInWords(rows.order);
    this.markChosen();
  }

  markChosen() {
    for (const button of this.table.querySelectorAll("[data-node]")) {
      button.ariaPressed = Number(button.dataset.node) === this.chosen;
    }
  }

  sortBy(column) {
    this.rows.sortBy(this.rows.columns[column]);
    this.start = 0;
    if (column >= this.rows.leading) this.column = column;
    this.show();
    this.table.rows[0].cells[column].firstChild.focus({ preventScroll: true });
  }

  search(text) {
    this.rows.search(text);
    this.start = 0;
    this.show();
  }

  print() {
    const { rows, start, figure } = this;
    const whole = add(figure, "table");
    fill(whole, rows, rows.found.subarray(start, start + PRINTED_ROWS));
    const bands = bandsOf(whole, rows.leading, PRINTED_WIDTH);
    whole.remove();
    // Chromium leaves buttons out of the headings that it repeats on a new sheet.
    for (const button of whole.querySelectorAll("th button")) {
      add(button.parentElement, "span").append(...button.childNodes);
      button.remove();
    }
    const printed = figure.querySelector(".printed");
    printed.replaceChildren();
    for (const band of bands) showBand(printed.appendChild(whole.cloneNode(true)), band);
    const order = rows.order ? orderInWords(rows.order) : "";
    const range = this.range(PRINTED_ROWS).replace(/\.?$/, ".");
    add(printed, "p", { className: "foot", textContent: `${range} ${order}` });
  }
}

function followChoice(view, network, names) {
  const locate = view.figure.querySelector(".locate");
  const drawing = document.querySelector(`.explorer[data-network="${network}"]`);
  netcd.onChoice(network, (node) => {
    view.chosen = node;
    view.markChosen();
    locate.hidden = node === null || !drawing;
    locate.textContent = node === null ? "" : `Show ${names[node]} in the drawing`;
  });
  locate.addEventListener("click", () => {
    drawing.scrollIntoView();
    drawing.focus({ preventScroll: true });
  });
  view.table.addEventListener("click", ({ target }) => {
    const first = (part) => target.closest(part)?.querySelector("[data-node]");
    const button = first("td") ?? first("tr");
    if (button)
      netcd.choose(network, button.ariaPressed === "true" ? null : Number(button.dataset.node));
  });
}

netcd.draws(".table", async (figure, packed) => {
  const spec = await netcd.unpack(packed);
  const rows = new netcd.Rows(spec, spec.names && (await netcd.ids(spec.network)));
  const view = new TableView(figure, rows);
  const search = figure.querySelector("input");
  view.search(search.value);
  search.addEventListener("input", () => view.search(search.value));
  view.table.addEventListener("click", ({ target }) => {
    const heading = target.closest("th");
    if (heading) view.sortBy(heading.cellIndex);
  });
  figure.querySelector(".download").addEventListener("click", () => {
    netcd.save(rows.csv(), figure, "csv");
  });
  if (spec.names) followChoice(view, spec.network, spec.names);

  const frame = view.table.parentElement;
  let width = frame.clientWidth;
  addEventListener("resize", () => {
    if (!frame.clientWidth || width === frame.clientWidth) return;
    width = frame.clientWidth;
    view.show();
  });
  addEventListener("beforeprint", () => view.print());
  addEventListener("afterprint", () => figure.querySelector(".printed").replaceChildren());
});
