// The map: a link for each concept, with arrows behind them. It scrolls as any page does.

/** @import {Concept, Link} from "./graph.js" */
import { addressOf, byId, element, graph } from "./graph.js";
import { arrange, curve } from "./layout.js";

// With more arrows than this at once, none can be followed.
const arrowsAtRest = { all: 36, toOne: 4 };
const centralShare = 1 / 6;

const [view, frame, map] = [byId("view"), byId("frame"), byId("map")];
const size = { width: 0, height: 0, scale: 1 };

/** @type {{open?: Concept, pointed?: Concept, found: Set<Concept>}} */
const shown = { found: new Set(graph.concepts) };

const boxes = new Map(graph.concepts.map((concept, i) => [concept.name, newBox(concept, i)]));

/** @param {string} name */
const boxOf = (name) => /** @type {ReturnType<typeof newBox>} */ (boxes.get(name));

/** @param {Concept} concept @param {number} position */
function newBox(concept, position) {
  const label = element("a", { class: "box", href: addressOf(concept) }, [concept.title]);
  label.classList.toggle("central", concept.used_in > 0 && position < centralShare * graph.concepts.length);
  label.classList.toggle("bare", concept.definitions.length === 0);
  for (const event of ["mouseenter", "focus"]) label.addEventListener(event, () => point(concept));
  for (const event of ["mouseleave", "blur"]) label.addEventListener(event, () => point(undefined));
  map.append(label);
  return { concept, label, width: 0, height: 0, x: 0, y: 0 };
}

/** The strongest links, and the strongest of each concept, so that none looks unconnected. */
function strongestLinks() {
  /** @type {Map<string, number>} */
  const arriving = new Map();
  const [seen, kept] = [new Set(), new Set()];
  const links = graph.links.toSorted((a, b) => b.uses - a.uses);
  /** @param {Link} link */
  const keep = (link) => {
    kept.add(link);
    seen.add(link.from).add(link.to);
    arriving.set(link.to, (arriving.get(link.to) ?? 0) + 1);
  };
  for (const link of links) {
    if (kept.size < arrowsAtRest.all && (arriving.get(link.to) ?? 0) < arrowsAtRest.toOne) keep(link);
  }
  for (const link of links) {
    if (!seen.has(link.from) || !seen.has(link.to)) keep(link);
  }
  return links.filter((link) => kept.has(link));
}
const linksAtRest = strongestLinks();

/** @param {Concept | undefined} concept */
function point(concept) {
  shown.pointed = concept;
  paint();
}

function paint() {
  const focus = (shown.open ?? shown.pointed)?.name;
  const links = focus === undefined
    ? linksAtRest.filter((link) => shown.found.has(boxOf(link.from).concept) && shown.found.has(boxOf(link.to).concept))
    : graph.links.filter((link) => link.from === focus || link.to === focus);
  const used = new Set(links.filter((link) => link.from === focus).map((link) => link.to));
  const users = new Set(links.filter((link) => link.to === focus).map((link) => link.from));
  for (const [name, { concept, label }] of boxes) {
    const near = name === focus || used.has(name) || users.has(name);
    label.classList.toggle("faded", focus === undefined ? !shown.found.has(concept) : !near);
    label.classList.toggle("uses", used.has(name));
    label.classList.toggle("used", users.has(name));
    label.setAttribute("aria-current", `${concept === shown.open}`);
  }
  byId("arrows").replaceChildren(...links.map((link) => arrow(link, focus)));
}

/** @param {Link} link @param {string | undefined} focus */
function arrow(link, focus) {
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("d", curve(boxOf(link.from), boxOf(link.to)));
  path.style.strokeWidth = `${Math.min(2.2, 1 + Math.log10(link.uses || 1) / 2.5)}`;
  path.classList.toggle("stated", link.uses === 0);
  path.classList.toggle("uses", link.from === focus);
  path.classList.toggle("used", link.to === focus);
  return path;
}

/** @param {number} scale */
function zoom(scale) {
  const middle = (view.scrollTop + view.clientHeight / 2) / size.scale;
  size.scale = scale;
  map.style.transform = `scale(${scale})`;
  frame.style.width = `${size.width * scale}px`;
  frame.style.height = `${size.height * scale}px`;
  view.scrollTo((size.width * scale - view.clientWidth) / 2, middle * scale - view.clientHeight / 2);
  reveal();
}

function reveal() {
  if (shown.open) boxOf(shown.open.name).label.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function layOut() {
  const all = [...boxes.values()];
  for (const box of all) [box.width, box.height] = [box.label.offsetWidth, box.label.offsetHeight];
  const edges = graph.links.map((link) => ({
    from: boxOf(link.from), to: boxOf(link.to), weight: Math.log2(2 + link.uses),
  }));
  size.width = view.clientWidth;
  size.height = arrange(all, edges, size.width, view.clientHeight);
  map.style.width = `${size.width}px`;
  map.style.height = `${size.height}px`;
  for (const box of all) {
    box.label.style.left = `${Math.round(box.x - box.width / 2)}px`;
    box.label.style.top = `${Math.round(box.y - box.height / 2)}px`;
  }
  zoom(size.scale);
  paint();
}

/** Marks the open concept, or else those that were found. @param {Concept | undefined} open @param {Concept[]} found */
export function showOnMap(open, found) {
  shown.open = open;
  shown.found = new Set(found);
  paint();
  reveal();
}

const smallestScale = () => Math.min(1, view.clientHeight / size.height);
byId("zoom-in").addEventListener("click", () => zoom(Math.min(3, size.scale * 1.25)));
byId("zoom-out").addEventListener("click", () => zoom(Math.max(smallestScale(), size.scale / 1.25)));
byId("fit").addEventListener("click", () => zoom(smallestScale()));
addEventListener("resize", layOut);
layOut();
