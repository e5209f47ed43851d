// The data that `tkg graph` embeds in the page, and the helpers that show it. Its text comes from a
// repository, so it reaches the document only as text nodes.

/**
 * @typedef {{name: string, kind: string, file: string, line: number, used_in: number}} Definition
 * @typedef {{file: string, line: number}} Mention
 * @typedef {{name: string, title: string, description: string, file: string, rule: string, terms: string[],
 *   words: string[], rank: number, used_in: number, definitions: Definition[], docs: Mention[], tests: Mention[]
 * }} Concept
 * @typedef {{name: string, in: string, file: string, line: number}} Use
 * @typedef {{from: string, to: string, related: boolean, uses: number, example?: Use}} Link
 */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{name: string, concepts: Concept[], links: Link[], source: string}} */
export const graph = JSON.parse(byId("graph").textContent);
graph.concepts.sort((a, b) => a.rank - b.rank);

export const conceptNamed = new Map(graph.concepts.map((concept) => [concept.name, concept]));

/** @param {Concept} concept */
export const addressOf = (concept) => `#${encodeURIComponent(concept.name)}`;

/** @param {number} n @param {string} noun */
export const counted = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes, children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children) made.append(child);
  return made;
}

/** Shows a description's code spans as code, and its links and bold words as their text. @param {string} markdown */
export function prose(markdown) {
  // Splitting on two groups gives text, the backticks, the code, text, and so on.
  return markdown.split(/(`+)(.+?)\1/).flatMap((part, i) => {
    if (i % 3 === 1) return [];
    const plain = part.replace(/\[\[(?:[^\]|]*\|)?([^\]]+)\]\]|\[([^\]]+)\]\([^)]*\)|\*\*(.+?)\*\*/g, "$1$2$3");
    return [i % 3 === 2 ? element("code", {}, [part.trim()]) : plain.replace(/\\([!-/:-@[-`{-~])/g, "$1")];
  });
}
