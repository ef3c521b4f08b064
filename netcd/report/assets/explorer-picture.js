// The present view with its legend, as a PNG that is fit to print.

const { element, remarks } = netcd.explorer;

const LONGER_SIDE = 3000;
const LINE = 19;
const MARGIN = 16;
const FONT = `12px ${getComputedStyle(document.body).fontFamily}`;

function legendOf(scene) {
  const rows = [{ name: scene.colour.title, bold: true }];
  rows.push(...scene.classes.filter(({ count, hidden }) => count && !hidden));
  if (scene.ringed.length) rows.push({ name: scene.rings.title, ring: true });
  rows.push(...remarks(scene).map((name) => ({ name })));
  return rows.map((row) => ({ ...row, name: [...row.name].slice(0, 90).join("") }));
}

/** A promise of a Blob. */
netcd.explorer.picture = (stage) => {
  const { width, height } = stage.view;
  const ratio = LONGER_SIDE / Math.max(width, height);
  const [drawing, canvas] = [element("canvas"), element("canvas")];
  stage.paintWhole(drawing, ratio);

  const rows = legendOf(stage.scene);
  const context = canvas.getContext("2d");
  context.font = `600 ${FONT}`;
  const widest = Math.max(...rows.map(({ name }) => context.measureText(name).width));
  canvas.width = (width + widest + 2 * MARGIN) * ratio;
  canvas.height = Math.max(drawing.height, (rows.length * LINE + 2 * MARGIN) * ratio);
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(drawing, 0, 0);
  context.scale(ratio, ratio);
  context.textBaseline = "middle";
  for (const [i, { name, colour, slices = [colour ?? "#fff"], ring, bold }] of rows.entries()) {
    const [x, y] = [width + MARGIN / 2, MARGIN + (i + 0.5) * LINE];
    const angle = (2 * Math.PI) / slices.length;
    for (const [k, slice] of slices.entries()) {
      context.beginPath();
      context.arc(x + 5, y, 5, k * angle, (k + 1) * angle);
      if (!ring) context.lineTo(x + 5, y);
      context.fillStyle = slice;
      context.fill();
    }
    if (ring) context.stroke();
    context.fillStyle = netcd.theme.ink;
    context.font = `${bold ? 600 : 400} ${FONT}`;
    context.fillText(name, colour || ring ? x + MARGIN : x, y);
  }
  return new Promise((resolve) => canvas.toBlob(resolve));
};
