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
const config = { displaylogo: false, modeBarButtons: [["zoom2d", "pan2d", "resetScale2d", "toImage"]] };

// A drawing of a network is laid out for a width. On a phone it gets smaller dots and fewer names.
function shrink(data, layout, share) {
  const scale = Math.sqrt(share);
  for (const { marker } of data) if (marker) marker.size = marker.size.map((size) => size * scale);
  layout.annotations.splice(Math.round(layout.annotations.length * share));
  for (const name of layout.annotations) name.yshift *= scale;
  layout.height *= Math.sqrt(scale);
}

async function draw(figure, { data, layout = {} }) {
  const plot = figure.querySelector(".plot");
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

netcd.draws(".chart", draw);
