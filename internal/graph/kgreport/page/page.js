// Draws the graph that `tkg graph` embeds in the page. Names come from a repository, so they reach
// the document only as text nodes and the canvas only as data.

/**
 * @typedef {{name: string, kind: string, file: string, line: number}} Site
 * @typedef {{name: string, title: string, description: string, file: string, rule: string,
 *   terms: string[], anchors: number, definitions: Site[]}} Concept
 * @typedef {{from: string, to: string, related: boolean, shared_files: number}} Link
 */

const { cytoscape } = /** @type {Window & {cytoscape: typeof import("cytoscape")}} */ (
  /** @type {unknown} */ (window)
);

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{concepts: Concept[], links: Link[]}} */
const graph = JSON.parse(byId("graph").textContent);
const filter = /** @type {HTMLInputElement} */ (byId("filter"));
const indexes = new Map(graph.concepts.map((concept, index) => [concept.name, index]));

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes, children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children) made.append(child);
  return made;
}

/** @param {string} text */
const soft = (text) => element("span", { class: "soft" }, [text]);

/** @param {string} text */
const fold = (text) => text.toLowerCase().normalize();

/** @param {number} n @param {string} noun */
const counted = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** A list item that opens a concept. @param {string} name @param {string} note */
function opener(name, note) {
  const index = indexes.get(name) ?? 0;
  const button = element("button", {}, [graph.concepts[index].title, soft(note)]);
  button.addEventListener("click", () => open(index));
  return element("li", {}, [button]);
}

/** @returns {import("cytoscape").StylesheetJson} */
function style() {
  const theme = getComputedStyle(document.documentElement);
  /** @param {string} name */
  const colour = (name) => theme.getPropertyValue(`--${name}`).trim();
  return [
    {
      selector: "node",
      style: {
        label: "data(title)", width: "data(size)", height: "data(size)", "background-color": colour("node"),
        color: colour("ink"), "font-size": 14, "text-valign": "bottom", "text-margin-y": 4, "text-wrap": "ellipsis",
        "text-max-width": "160px", "text-outline-color": colour("page"), "text-outline-width": 2, "min-zoomed-font-size": 5,
      },
    },
    { selector: "node[anchors = 0]", style: { "background-color": colour("bare") } },
    { selector: "edge", style: { width: "data(width)", "line-color": colour("edge"), "curve-style": "straight" } },
    { selector: "edge[?related]", style: { "line-color": colour("soft"), "target-arrow-color": colour("soft"), "target-arrow-shape": "triangle" } },
    { selector: "node.open", style: { "background-color": colour("accent") } },
    { selector: "edge.open", style: { "line-color": colour("accent"), "target-arrow-color": colour("accent") } },
    { selector: ".faded", style: { opacity: 0.12 } },
  ];
}

const mostAnchors = graph.concepts.reduce((most, concept) => Math.max(most, concept.anchors), 1);
const picture = cytoscape({
  container: byId("canvas"),
  style: style(),
  maxZoom: 1.25,
  autounselectify: true,
  layout: { name: "grid" },
  elements: {
    nodes: graph.concepts.map(({ title, anchors }, index) => ({
      data: { id: `${index}`, title, anchors, size: 14 + 56 * Math.sqrt(anchors / mostAnchors) },
    })),
    edges: graph.links.map((link) => ({
      data: { source: `${indexes.get(link.from)}`, target: `${indexes.get(link.to)}`, related: link.related, width: 1.5 + Math.log2(link.shared_files || 1) },
    })),
  },
});
// A round of the force layout is quadratic in the concepts, so a large graph gets fewer, and cools faster.
const rounds = Math.min(1000, Math.floor(2e7 / (graph.concepts.length ** 2 + 1)));
if (rounds >= 10) {
  // A small graph is stretched to the window, so that its labels are read at their own size.
  const scale = Math.max(0.5, Math.sqrt(graph.concepts.length / 30));
  picture.layout({
    boundingBox: { x1: 0, y1: 0, w: scale * picture.width(), h: scale * picture.height() },
    name: "cose", animate: false, padding: 24, nodeDimensionsIncludeLabels: true, componentSpacing: 50,
    idealEdgeLength: () => 70, nodeRepulsion: () => 200000, numIter: rounds, coolingFactor: 0.001 ** (1 / rounds),
  }).run();
}
picture.on("resize", () => picture.fit(undefined, 24));
picture.on("tap", "node", (event) => open(Number(event.target.id())));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => picture.style(style()));

const rows = graph.concepts.map((concept) => opener(concept.name, `${concept.anchors}`));
for (const row of rows) byId("concepts").append(row);

/** @param {string} id @param {string} heading @param {HTMLElement[]} items */
const section = (id, heading, items) =>
  items.length === 0 ? [] : [element("h3", {}, [`${heading} (${items.length})`]), element("ul", { id }, items)];

/** Shows a concept's details. @param {number} index */
function open(index) {
  const concept = graph.concepts[index];
  const node = picture.getElementById(`${index}`);
  picture.elements().removeClass("open");
  node.union(node.connectedEdges()).addClass("open");
  rows.forEach((row, i) => row.firstElementChild?.setAttribute("aria-current", `${i === index}`));

  const links = graph.links.filter((link) => link.from === concept.name || link.to === concept.name).map((link) => {
    const outgoing = link.from === concept.name;
    const notes = link.related ? [outgoing ? "related" : "links here"] : [];
    if (link.shared_files > 0) notes.push(counted(link.shared_files, "shared file"));
    return opener(outgoing ? link.to : link.from, notes.join(", "));
  });
  const sites = concept.definitions.map((site) =>
    element("li", {}, [site.name, soft(` ${site.kind}`), element("code", { class: "soft" }, [`${site.file}:${site.line}`])]));
  byId("details").replaceChildren(
    element("h2", {}, [concept.title]),
    element("code", { class: "soft" }, [concept.file]),
    element("p", {}, [concept.description]),
    ...(concept.rule ? [element("h3", {}, ["Rule"]), element("code", {}, [concept.rule])] : []),
    ...section("links", "Links", links),
    ...section("terms", "Terms", concept.terms.map((term) => element("li", {}, [term]))),
    ...section("sites", "Definitions", sites),
  );
  byId("details").scrollTop = 0;
}

const searchable = graph.concepts.map((concept) =>
  fold([concept.name, concept.title, concept.description, ...concept.terms, ...concept.definitions.map((site) => site.file)].join("\n")));

function applyFilter() {
  const wanted = fold(filter.value).split(/\s+/);
  picture.batch(() => {
    picture.elements().removeClass("faded");
    rows.forEach((row, index) => {
      row.hidden = !wanted.every((word) => searchable[index].includes(word));
      const node = picture.getElementById(`${index}`);
      if (row.hidden) node.union(node.connectedEdges()).addClass("faded");
    });
  });
  const shown = rows.filter((row) => !row.hidden).length;
  byId("count").textContent = (shown < rows.length ? `${shown} of ` : "") + counted(rows.length, "concept");
}

filter.addEventListener("input", applyFilter);
filter.addEventListener("keydown", (event) => {
  const first = rows.findIndex((row) => !row.hidden);
  if (event.key === "Enter" && first >= 0) open(first);
});
applyFilter();
