// Numbers go from the highest first and text from A. Blank cells stay last either way.
function sortBy(heading) {
  const numeric = heading.classList.contains("n");
  const before = heading.ariaSort ?? (numeric ? "ascending" : "descending");
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = before === "ascending" ? "descending" : "ascending";
  const sign = heading.ariaSort === "ascending" ? 1 : -1;
  const compare = numeric ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
  const body = heading.closest("table").tBodies[0];
  const keyed = [...body.rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: cell.dataset.n ?? cell.textContent };
  });
  keyed.sort((a, b) => !a.key - !b.key || sign * compare(a.key, b.key));
  body.append(...keyed.map(({ row }) => row));
  heading.closest(".scroll").scrollTop = 0;
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => sortBy(heading));
}
