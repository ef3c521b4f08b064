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
    colorway: netcd.theme.palette,
    font: { family, size: 12, color: netcd.theme.ink },
    margin: { l: 10, r: 10, t: 10, b: 10 },
    xaxis: axis,
    yaxis: axis,
    hovermode: "closest",
    hoverlabel: { font: { family }, namelength: -1 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
  },
};
// The buttons are listed, so that none that sends data elsewhere can appear.
const config = { displaylogo: false, modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]] };
// Under a finger, a swipe scrolls the page until the reader picks the zoom or the pan button.
const dragging = matchMedia("(any-pointer: coarse)").matches ? { dragmode: false } : {};

// At 7 inches across, the text is 9 points high and a PNG has 400 dots to the inch.
const SAVED_WIDTH = 700;
const SAVED_SCALE = 4;
const HALF_ROW = 560;

async function save(figure, plot, format) {
  const scale = format === "png" ? SAVED_SCALE : 1;
  const size = { width: SAVED_WIDTH, height: plot.clientHeight, scale };
  const image = await Plotly.toImage(plot, { format, ...size, imageDataOnly: true });
  const content = format === "png" ? Uint8Array.from(atob(image), (c) => c.charCodeAt(0)) : image;
  const type = format === "png" ? "image/png" : "image/svg+xml";
  netcd.save(new Blob([content], { type }), figure, format);
}

// Printing waits for no redrawing, so page-print.css scales the chart as it is.
function noteWidth(figure, width) {
  figure.style.setProperty("--width", width);
  figure.classList.toggle("broad", width > HALF_ROW);
}

// Plotly takes a second to start, so it waits for the first chart. The policy knows its hash.
function startPlotly() {
  const { text } = document.getElementById("plotly-source");
  document.body.append(Object.assign(document.createElement("script"), { text }));
}

// The chart is on the page before the first `await`, so that printing can ask for it.
async function draw(figure, { data, layout = {} }) {
  if (!globalThis.Plotly) startPlotly();
  const plot = figure.querySelector(".plot");
  if (plot.clientWidth < 420 && layout.xaxis?.ticktext?.some((name) => name.length > 5)) {
    layout.xaxis.tickangle = -45;
  }
  const sized = { template, ...layout, ...dragging, height: undefined };
  let width = plot.clientWidth;
  noteWidth(figure, width);
  await Plotly.newPlot(plot, data, sized, config);
  netcd.offerComponents(figure, plot, layout.meta);
  new ResizeObserver(() => {
    if (width === plot.clientWidth || matchMedia("print").matches) return;
    width = plot.clientWidth;
    noteWidth(figure, width);
    Plotly.Plots.resize(plot);
  }).observe(plot);
  for (const button of figure.querySelectorAll("[data-format]")) {
    button.addEventListener("click", () => save(figure, plot, button.dataset.format));
  }
}

netcd.draws(".chart", draw);
