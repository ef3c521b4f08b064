// The reader's place: the section, and the chosen node of each network. Both are in the URL, as in
// #s1-3&node=Valjean&node2=17. Scripts know a network by its number and a node by its position.

const networks = JSON.parse(document.getElementById("networks").textContent);
const chosen = networks.map(() => null);
const links = [...document.querySelectorAll("nav a")].map((link) => [link, link.hash.slice(1)]);

const keyOf = (network) => (network ? `node${network + 1}` : "node");

function place() {
  const parts = location.hash.slice(1).split("&");
  const section = parts[0].includes("=") ? "" : parts.shift();
  return { section, nodes: new URLSearchParams(parts.join("&")) };
}

const fragment = (section, nodes) => `#${[section, String(nodes)].filter(Boolean).join("&")}`;

function announce(network, node) {
  if (chosen[network] === node) return;
  chosen[network] = node;
  document.dispatchEvent(new CustomEvent("netcd:choose", { detail: { network, node } }));
}

/** A promise of a network's ids, by position. */
netcd.ids = (network) => netcd.column(networks[network].ids);

/** The position of a network's chosen node, or null. */
netcd.chosen = (network) => chosen[network];

/** Chooses a node, or none with null. A change fires "netcd:choose" on the document. */
netcd.choose = async (network, node) => {
  const ids = await netcd.ids(network);
  if (node === chosen[network]) return;
  const { section, nodes } = place();
  if (node === null) nodes.delete(keyOf(network));
  else nodes.set(keyOf(network), ids[node]);
  history.pushState(null, "", fragment(section, nodes));
  await follow();
};

/** Calls `listen(node)` now, and whenever the network's choice changes. */
netcd.onChoice = (network, listen) => {
  document.addEventListener("netcd:choose", ({ detail }) => {
    if (detail.network === network) listen(detail.node);
  });
  listen(chosen[network]);
};

async function follow() {
  for (const [link, section] of links) link.hash = fragment(section, place().nodes);
  for (const network of networks.keys()) {
    const ids = place().nodes.has(keyOf(network)) ? await netcd.ids(network) : [];
    const node = ids.indexOf(place().nodes.get(keyOf(network)));
    announce(network, node < 0 ? null : node);
  }
}

// The browser finds no element by a fragment that also names nodes.
function goTo(section) {
  const target = document.getElementById(section);
  target?.scrollIntoView();
  target?.focus({ preventScroll: true });
}

function markPlace() {
  const sections = [...document.querySelectorAll("section")];
  const current = sections.findLast((s) => s.getBoundingClientRect().top < innerHeight / 3);
  for (const [link, section] of links)
    link.ariaCurrent = section === current?.id ? "location" : null;
}

for (const [link, section] of links) {
  link.addEventListener("click", () => setTimeout(goTo, 0, section));
}
addEventListener("DOMContentLoaded", follow);
addEventListener("hashchange", follow);
addEventListener("scroll", markPlace, { passive: true });
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") goTo(place().section);
markPlace();
