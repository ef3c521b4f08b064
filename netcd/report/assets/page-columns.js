// Reads the columns that report/columns.py stored.

const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
};
const decoded = new Map();

async function decode(element) {
  const letters = atob(element.textContent);
  const deflated = new Uint8Array(letters.length);
  for (let i = 0; i < letters.length; i++) deflated[i] = letters.charCodeAt(i);
  const content = new Response(
    new Response(deflated).body.pipeThrough(new DecompressionStream("deflate")),
  );
  if (element.dataset.kind === "text") return content.json();

  const Values = ARRAYS[element.dataset.kind];
  const planes = new Uint8Array(await content.arrayBuffer());
  const bytes = new Uint8Array(planes.length);
  const size = Values.BYTES_PER_ELEMENT;
  for (let plane = 0, from = 0; plane < size; plane++) {
    for (let to = plane; to < bytes.length; to += size) bytes[to] = planes[from++];
  }
  return new Values(bytes.buffer);
}

/** A promise of a typed array, or of an array of strings. It is shared: never change it. */
netcd.column = ({ $column: number }) => {
  if (!decoded.has(number))
    decoded.set(number, decode(document.getElementById(`column-${number}`)));
  return decoded.get(number);
};

/** A promise of a copy of a spec, or of a part of one, with values in place of each reference. */
netcd.unpack = async (value) => {
  if (value === null || typeof value !== "object") return value;
  if ("$column" in value) return netcd.column(value);
  const items = await Promise.all(Object.values(value).map(netcd.unpack));
  if (Array.isArray(value)) return items;
  return Object.fromEntries(Object.keys(value).map((key, i) => [key, items[i]]));
};
