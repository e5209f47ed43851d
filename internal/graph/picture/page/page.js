// Finding and opening concepts. The address names the open one, so Back, reloading and sharing all work.

/** @import {Concept} from "./graph.js" */
import { addressOf, byId, conceptNamed, counted, element, graph, prose } from "./graph.js";
import { detailsOf } from "./details.js";
import { showOnMap } from "./map.js";

const filter = /** @type {HTMLInputElement} */ (byId("filter"));
const projectTitle = document.title;

/** Ignores case, and what separates the words of a name. @param {string} text */
const fold = (text) => text.toLowerCase().normalize().replace(/[\s_-]+/g, " ").trim();

const entries = graph.concepts.map((concept) => {
  const names = [concept.title, concept.name].map(fold);
  const terms = [...concept.terms, ...concept.definitions.map((definition) => definition.name)].map(fold);
  const rest = [concept.description, ...concept.definitions.map((definition) => definition.file)].map(fold);
  return { concept, names, terms, text: [...names, ...terms, ...rest].join("\n"), item: listItem(concept) };
});

/** @param {Concept} concept */
function listItem(concept) {
  const used = concept.used_in > 0 ? `used in ${counted(concept.used_in, "file")}` : "";
  const names = element("code", {}, [concept.definitions.slice(0, 3).map((definition) => definition.name).join(", ")]);
  return element("li", {}, [
    element("div", { class: "line" }, [
      element("a", { href: addressOf(concept) }, [concept.title]),
      element("span", { class: "soft" }, [used]),
    ]),
    element("div", { class: "note" }, concept.description ? prose(concept.description) : [names]),
  ]);
}

/** The entries that have every typed word, those named by the words first. */
function find() {
  const typed = filter.value.trim();
  const wanted = fold(typed);
  /** @param {(typeof entries)[number]} entry */
  const distance = ({ concept, names, terms }) => [
    concept.name === typed,
    concept.title === typed,
    names.includes(wanted),
    terms.includes(wanted),
    names.some((name) => name.startsWith(wanted)),
    names.some((name) => name.includes(wanted)),
    terms.some((term) => term.includes(wanted)),
    true,
  ].indexOf(true);
  const found = entries.filter((entry) => wanted.split(" ").every((word) => entry.text.includes(word)));
  return typed === "" ? found : found.sort((a, b) => distance(a) - distance(b));
}

function addressedConcept() {
  try {
    return conceptNamed.get(decodeURIComponent(location.hash.slice(1)));
  } catch { // a stray % in an address that was typed
    return undefined;
  }
}

/** Shows a concept, or with none the legend and the list. @param {Concept | undefined} concept */
function show(concept) {
  const found = find();
  const all = counted(entries.length, "concept");
  byId("count").textContent = found.length < entries.length ? `${found.length} of ${all}` : all;
  byId("concepts").replaceChildren(...found.map((entry) => entry.item));
  byId("overview").classList.toggle("filtered", filter.value !== "");
  byId("overview").hidden = concept !== undefined;
  byId("details").hidden = concept === undefined;
  byId("details").replaceChildren(...(concept ? detailsOf(concept) : []));
  byId("panel").scrollTop = 0;
  document.title = concept ? `${concept.title} · ${graph.name}` : projectTitle;
  showOnMap(concept, found.map((entry) => entry.concept));
  byId("details").querySelector("h2")?.focus();
}

/** @param {string} address */
function go(address) {
  if (address !== (location.hash || "#")) history.pushState(null, "", address);
  show(addressedConcept());
}

// A link to the address that is already there raises no event, though the list may be hiding that concept.
document.addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (link?.getAttribute("href") === location.hash) show(addressedConcept());
});
addEventListener("hashchange", () => show(addressedConcept()));
filter.addEventListener("input", () => show(undefined));
filter.addEventListener("keydown", (event) => {
  const [best] = event.key === "Enter" && !event.isComposing ? find() : [];
  if (best) go(addressOf(best.concept));
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    event.preventDefault();
    if (byId("details").hidden) filter.value = "";
    go("#");
    filter.focus();
  } else if (event.key === "/" && event.target !== filter) {
    event.preventDefault();
    filter.focus();
    filter.select();
  }
});
filter.focus();
show(addressedConcept());
