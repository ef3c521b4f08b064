"use strict";

const theme = JSON.parse(document.body.dataset.theme);
const family = getComputedStyle(document.body).fontFamily;
const axis = {
  automargin: true,
  ticklabelstandoff: 4,
  gridcolor: "#edf0f4",
  zerolinecolor: "#d5dbe3",
  title: { standoff: 10, font: { size: 12 } },
};
const template = {
  layout: {
    colorway: theme.palette,
    font: { family, size: 12, color: theme.ink },
    margin: { l: 10, r: 10, t: 10, b: 10 },
    xaxis: axis,
    yaxis: axis,
    hovermode: "closest",
    hoverlabel: { font: { family }, namelength: -1 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
  },
};
// The buttons are listed, so that none that sends data elsewhere can appear.
const config = { displaylogo: false, modeBarButtons: [["zoom2d", "pan2d", "resetScale2d", "toImage"]] };

// A drawing of a network is laid out for a width. On a phone it gets smaller dots and fewer names.
function shrink(data, layout, share) {
  const scale = Math.sqrt(share);
  for (const { marker } of data) if (marker) marker.size = marker.size.map((size) => size * scale);
  layout.annotations.splice(Math.round(layout.annotations.length * share));
  for (const name of layout.annotations) name.yshift *= scale;
  layout.height *= Math.sqrt(scale);
}

async function draw(plot) {
  const { data, layout = {} } = JSON.parse(plot.nextElementSibling.textContent);
  const share = plot.clientWidth / layout.meta?.drawnFor;
  if (share < 0.9) shrink(data, layout, share);
  if (plot.clientWidth < 420 && layout.xaxis?.ticktext?.some((name) => name.length > 5)) {
    layout.xaxis.tickangle = -45;
  }
  const { height = 340, ...rest } = layout;
  plot.style.height = `${height}px`;
  await Plotly.newPlot(plot, data, { template, ...rest }, config);
  let width = plot.clientWidth;
  new ResizeObserver(() => {
    if (width !== (width = plot.clientWidth)) Plotly.Plots.resize(plot);
  }).observe(plot);
}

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

function markPlace() {
  const sections = [...document.querySelectorAll("section")];
  const current = sections.findLast((s) => s.getBoundingClientRect().top < innerHeight / 3);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${current?.id}` ? "location" : null;
  }
}

async function start() {
  for (const heading of document.querySelectorAll("th")) {
    heading.addEventListener("click", () => sortBy(heading));
  }
  addEventListener("scroll", markPlace, { passive: true });
  markPlace();
  for (const plot of document.querySelectorAll(".plot")) {
    await draw(plot).catch(reportError);
    await new Promise((resume) => setTimeout(resume)); // the page answers between charts
  }
  document.body.classList.add("drawn");
}

start();
