// The page's one global, `netcd`, and the order in which figures are drawn.
//
// Every script in this folder is included as a module with a scope of its own: this one, then
// page-*.js, then the others by name. They share what they put on `netcd`.

const PAUSE = 50; // milliseconds

const drawers = new Map();
const waiting = new Map();

globalThis.netcd = {
  /** The colours: `palette`, `ink` and `muted`. */
  theme: JSON.parse(document.body.dataset.theme),

  /** Has `await draw(figure, spec)` called once for each figure that matches, after all scripts. */
  draws(selector, draw) {
    drawers.set(selector, draw);
  },

  /** Offers a Blob as a download, named for the page, the figure's section and the figure. */
  save(blob, figure, suffix) {
    const headings = [
      document.querySelector("h1"),
      figure.closest("section").querySelector("h3"),
      figure.querySelector("h4"),
    ];
    const words = headings.map((heading) => {
      const found = heading.textContent.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
      return [...found.join("-")].slice(0, 40).join("");
    });
    const link = document.createElement("a");
    link.download = `${[...new Set(words)].filter(Boolean).join("-") || "netcd"}.${suffix}`;
    link.href = URL.createObjectURL(blob);
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  },
};

function distance(figure) {
  const { top, bottom } = figure.getBoundingClientRect();
  return Math.max(0, top - innerHeight, -bottom);
}

// A figure that grows above the section that the reader went to must not push it away.
async function keepingPlace(work) {
  const section = document.querySelector("section:focus");
  const [top, scrolled] = [section?.offsetTop, scrollY];
  await work();
  if (!section || Math.abs(top - scrolled) > innerHeight) return;
  const moved = section.offsetTop - top;
  if (scrollY === scrolled) scrollBy(0, moved);
}

async function drawOne(figure) {
  const draw = waiting.get(figure);
  waiting.delete(figure);
  try {
    await draw(figure, JSON.parse(figure.querySelector("script.spec").textContent));
    figure.classList.add("drawn");
  } catch (error) {
    reportError(error);
  }
}

const isChart = (figure) => figure.matches(".chart");

// The nearest to the reader. Charts out of sight are slow, so they wait for all the rest,
// and for a drawing that is being painted.
function nextFigure() {
  const figures = [...waiting.keys()].sort((a, b) => distance(a) - distance(b));
  const urgent = figures.find((figure) => !distance(figure) || !isChart(figure));
  return urgent ?? (document.querySelector(".drawn [aria-busy=true]") ? null : figures[0]);
}

// One at a time, so that the page answers in between.
async function drawAll() {
  for (const figure of document.querySelectorAll("figure")) {
    for (const [selector, draw] of drawers) if (figure.matches(selector)) waiting.set(figure, draw);
  }
  while (waiting.size) {
    const figure = nextFigure();
    if (figure) await keepingPlace(() => drawOne(figure));
    await new Promise((resume) => setTimeout(resume, figure ? 0 : PAUSE));
  }
  document.body.classList.add("drawn");
}

addEventListener("DOMContentLoaded", drawAll);
// Printing waits for nothing. Charts can be drawn at once, since they need no decompressing.
addEventListener("beforeprint", () => [...waiting.keys()].filter(isChart).forEach(drawOne));
