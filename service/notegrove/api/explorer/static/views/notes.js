// Search, and the newest notes while there is no query.

import { el, form } from "../dom.js";
import { count } from "../format.js";
import { byline, emptyState, noteLink, pageTitle, pager } from "../pieces.js";
import { reasons } from "../reasons.js";
import { go, href } from "../route.js";

const PAGE = 20;
const SKIPPED = {
  embedding: "The embedding model did not answer, so only words were matched.",
  rerank: "The reranker was away, late or unable to read this query, so this is the order of a fast search.",
};

export async function notesView({ route, api, mayWrite }) {
  const filters = { tags: route.tag, session: route.session };
  const [status, results] = await Promise.all([
    api.status(),
    route.q?.trim() ? hits(route, api, filters) : newest(route, api, filters),
  ]);
  return el(
    "div.column.stack",
    {},
    pageTitle("Notes", el("p.quiet", {}, totals(status))),
    searchForm(route),
    activeFilter(route, "tag", "Tag"),
    activeFilter(route, "session", "Conversation"),
    status.notes ? results : noNotesYet(route.namespace, mayWrite),
  );
}

function totals({ notes, entities, relations, jobs }) {
  const waiting = jobs.pending + jobs.running;
  const parts = [
    count(notes, "note"),
    count(entities, "entity", "entities"),
    count(relations, "fact"),
    waiting && `${count(waiting, "job")} to do`,
    jobs.failed && count(jobs.failed, "failed job"),
  ];
  return parts.filter(Boolean).join(" · ");
}

function searchForm(route) {
  const submit = () => go({ ...route, cursor: null, q: query.value.trim(), mode: deep.checked && "deep" });
  const query = el("input", {
    id: "query",
    type: "search",
    value: route.q,
    placeholder: "Ask a question, or type some words",
    "aria-label": "Search the notes",
    autocomplete: "off",
  });
  const onchange = () => query.value.trim() && submit();
  const deep = el("input", { id: "deep", type: "checkbox", checked: route.mode === "deep", onchange });
  const toggle = el("label.check", { title: "Slower: a reranker reads the best hits" }, deep, "Deep");
  return form(".search", submit, query, toggle, el("button.primary", { id: "search" }, "Search"));
}

function activeFilter(route, name, label) {
  if (!route[name]) return null;
  const without = href({ ...route, cursor: null, [name]: null });
  return el("p.row", {}, el("span.chip", {}, `${label}: ${route[name]}`), el("a", { href: without }, "Show all"));
}

async function hits(route, api, filters) {
  const reply = await api.search({ query: route.q, mode: route.mode, top_k: PAGE, filters });
  const items = reply.hits.map((hit) => el("li", {}, byline(hit), noteLink(hit.id, hit.excerpt ?? hit.content), reasons(hit)));
  return [
    reply.degraded.map((stage) => el("p.caution", { role: "status" }, SKIPPED[stage] ?? `Skipped: ${stage}.`)),
    items.length
      ? [
          el("p.quiet", { role: "status" }, `${count(items.length, "hit")} in ${Math.round(reply.timing_ms)} ms, best first`),
          el("ol.notes.card", { "aria-label": "Hits" }, items),
        ]
      : emptyState("Nothing was found", el("p", {}, "Try other words.")),
  ];
}

async function newest(route, api, filters) {
  const page = await api.notes({ ...filters, include_superseded: true, limit: PAGE, cursor: route.cursor });
  if (!page.notes.length) return emptyState("No notes here", el("a", { href: href({}) }, "Show the newest"));
  const items = page.notes.map((note) => el("li", {}, byline(note), noteLink(note.id, note.content)));
  return [
    el("p.quiet", {}, "Newest first"),
    el("ol.notes.card", { "aria-label": "Newest notes" }, items),
    pager(route, page.next_cursor, "Newest", "Older"),
  ];
}

function noNotesYet(namespace, mayWrite) {
  if (!mayWrite) return emptyState("This namespace has no notes yet");
  const body = JSON.stringify({ namespace, notes: [{ content: "I take my tea without sugar" }] });
  return emptyState(
    "This namespace has no notes yet",
    el("p", {}, "Pick another at the top, drop files here, or write the first note:"),
    el("pre", {}, `POST ${new URL("v1/notes", location.href)}\n${body}`),
  );
}
