// The graph around one entity, now or on an earlier day, as a drawing and as a list.

import { el, form } from "../dom.js";
import { drawGraph } from "../drawing.js";
import { problem } from "../feedback.js";
import { count, day } from "../format.js";
import { loadD3 } from "../library.js";
import { factLine, inBatches, notePreview, pageTitle, readFrom, switcher, typeDot, unknownEntity } from "../pieces.js";
import { entityRoute, go, href } from "../route.js";

const DEPTHS = ["1", "2", "3"].map((depth) => [depth, depth]);
const DEFAULT_DEPTH = "2";
const MOST_EDGES = 150;
const NOTES_AT_A_TIME = 5;

export async function graphView({ route, api, signal }) {
  const depth = route.depth ?? DEFAULT_DEPTH;
  const asOf = route.date ? endOf(route.date) : null;
  const graph = await api.graph({ entity: route.entity, depth, as_of: asOf, limit: MOST_EDGES });
  if (!graph.nodes.length) return unknownEntity(route.entity, graph.suggestions);

  const centredOn = (entity) => ({ ...route, entity });
  const drawing = await loadD3()
    .then((d3) => drawGraph(d3, graph, (name) => href(centredOn(name)), signal))
    .catch(problem);
  const controls = el(
    "div.row.controls",
    {},
    el("div.row", {}, el("span.quiet", {}, "Depth"), switcher("Depth", route, "depth", DEPTHS, depth)),
    dateForm(route),
    el("a.button", { href: href(entityRoute(route.entity)) }, "Timeline"),
  );
  return el(
    "div.stack",
    {},
    pageTitle(graph.nodes[0].name, controls),
    graph.truncated && el("p.caution", {}, `Only the nearest ${MOST_EDGES} connections are shown.`),
    el("div.split", {}, el("div.stack", {}, drawing, legend(graph.nodes)), factList(graph.edges, asOf, api, centredOn)),
  );
}

/** The last moment of a day in the browser's zone, so that what happened on that day counts. */
function endOf(date) {
  const moment = new Date(`${date}T23:59:59.999`);
  if (Number.isNaN(moment.getTime())) throw new Error(`“${date}” is not a date such as 2026-03-01.`);
  return moment.toISOString();
}

function dateForm(route) {
  const date = el("input", { id: "date", type: "date", value: route.date, "aria-label": "Date to look back to" });
  return form(
    ".row",
    () => (date.value || route.date ? go({ ...route, date: date.value }) : date.focus()),
    date,
    el("button", { id: "look-back" }, "Look back"),
    route.date ? el("a.button", { href: href({ ...route, date: null }) }, "Now") : null,
  );
}

function legend(nodes) {
  const types = [...new Set(nodes.map(({ type }) => type))].filter(Boolean).sort();
  return el("p.legend.quiet", {}, types.map((type) => el("span", {}, typeDot(type), type)));
}

function factList(edges, asOf, api, centredOn) {
  const title = asOf ? `Facts on ${day(asOf)}` : "Facts now";
  const items = edges.map((edge) => el("li", {}, factLine(edge, { routeOf: centredOn }), readFrom(edge), sources(edge, api)));
  return el(
    "section.facts.card",
    { "aria-label": "Facts" },
    el(asOf ? "h2.past" : "h2", {}, title),
    items.length ? el("ul", {}, items) : el("p.quiet", {}, "None. Another date may have some."),
  );
}

function sources({ valid_from, valid_to, note_ids }, api) {
  const span = valid_to ? `${day(valid_from)} to ${day(valid_to)}` : `Since ${day(valid_from)}`;
  const details = el("details", {}, el("summary.quiet", {}, `${span} · ${count(note_ids.length, "note")}`));
  const load = () => details.append(...inBatches(el("div"), note_ids, NOTES_AT_A_TIME, (id) => notePreview(api, id)));
  details.addEventListener("toggle", load, { once: true });
  return details;
}
