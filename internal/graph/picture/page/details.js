// One concept's details.

/** @import {Concept, Definition, Link, Mention} from "./graph.js" */
import { addressOf, conceptNamed, counted, element, graph, prose } from "./graph.js";

/** @param {(Node | string)[]} children */
const line = (...children) => element("div", { class: "line" }, children);

/** @param {string} text */
const code = (text) => element("code", {}, [text]);

/** @param {string} text */
const soft = (text) => element("span", { class: "soft" }, [text]);

/** A file and line, linked to the source if that has an address, with a button that copies them. @param {Mention} at */
function place(at) {
  const text = at.line > 0 ? `${at.file}:${at.line}` : at.file;
  const path = at.file.split("/").map(encodeURIComponent).join("/");
  const href = graph.source + path + (at.line > 0 ? `#L${at.line}` : "");
  const label = element("code", {}, text.split(/(?<=\/)/).flatMap((part) => [part, element("wbr", {}, [])]));
  const shown = graph.source ? element("a", { href, target: "_blank" }, [label]) : label;
  const copy = element("button", { "aria-label": `Copy ${text}` }, ["Copy"]);
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    } catch { // a page served over plain HTTP has no clipboard
      getSelection()?.selectAllChildren(shown);
      copy.textContent = "Selected";
    }
  });
  copy.addEventListener("blur", () => copy.replaceChildren("Copy"));
  return line(shown, copy);
}

/**
 * A headed list, of which the first few items show.
 * @param {string} id @param {string} heading @param {"rows" | "chips"} style @param {number} few
 * @param {(Node | string)[][]} items
 */
function section(id, heading, style, few, items) {
  if (items.length === 0) return [];
  /** @param {(Node | string)[][]} part */
  const list = (part) => element("ul", { class: style }, part.map((item) => element("li", {}, item)));
  const cut = items.length > few + 1 ? few : items.length;
  const rest = items.slice(cut);
  const summary = element("summary", {}, [`${rest.length} more`]);
  const more = rest.length > 0 ? [element("details", {}, [summary, list(rest)])] : [];
  return [element("section", { id }, [element("h3", {}, [heading]), list(items.slice(0, cut)), ...more])];
}

/** @param {Definition} definition */
function definitionItem(definition) {
  const name = element("span", {}, [element("strong", {}, [definition.name]), soft(` ${definition.kind}`)]);
  const used = definition.used_in > 0 ? `used in ${counted(definition.used_in, "file")}` : "";
  return [line(name, soft(used)), place(definition)];
}

/** One item for each neighbour, whichever ways its links run. @param {Concept} concept */
function neighbourItems(concept) {
  /** @type {Map<string, Link[]>} */
  const byNeighbour = new Map();
  for (const link of graph.links.toSorted((a, b) => b.uses - a.uses)) {
    if (link.from !== concept.name && link.to !== concept.name) continue;
    const name = link.from === concept.name ? link.to : link.from;
    byNeighbour.set(name, [...(byNeighbour.get(name) ?? []), link]);
  }
  return [...byNeighbour].map(([name, links]) => {
    const neighbour = /** @type {Concept} */ (conceptNamed.get(name));
    const uses = links.filter((link) => link.uses > 0);
    const ways = [];
    if (uses.some((link) => link.to === name)) ways.push(element("span", { class: "uses" }, [" → uses"]));
    if (uses.some((link) => link.from === name)) ways.push(element("span", { class: "used" }, [" ← used by"]));
    const title = element("a", { href: addressOf(neighbour) }, [neighbour.title]);
    const examples = links.flatMap(({ example }) => (example ? [element("div", { class: "note" }, [
      code(example.in || example.file), " uses ", code(example.name),
    ])] : []));
    return [line(title, element("span", {}, ways.length > 0 ? ways : [soft("related")])), ...examples];
  });
}

/** @param {Concept} concept */
export function detailsOf(concept) {
  const defined = new Set(concept.definitions.map((definition) => definition.name));
  const otherTerms = concept.terms.filter((term) => !defined.has(term) && !concept.words.includes(term));
  const origin = [place({ file: concept.file, line: 0 })];
  if (concept.rule) origin.push(element("p", { class: "note" }, ["It takes names that match ", code(concept.rule)]));
  return [
    element("a", { id: "close", href: "#" }, ["All concepts"]),
    element("h2", { tabindex: "-1" }, [concept.title]),
    element("p", {}, prose(concept.description)),
    ...(defined.size === 0 ? [soft("Nothing in the code is named for this concept.")] : []),
    ...section("definitions", "Defined by", "rows", 4, concept.definitions.map(definitionItem)),
    ...section("links", "Connected to", "rows", 6, neighbourItems(concept)),
    ...section("words", "Also called", "chips", 12, [...concept.words, ...otherTerms].map((word) => [word])),
    ...section("docs", "Docs", "rows", 3, concept.docs.map((doc) => [place(doc)])),
    ...section("tests", "Tests", "rows", 3, concept.tests.map((test) => [place(test)])),
    ...section("origin", "Described in", "rows", 1, concept.file ? [origin] : []),
  ];
}
