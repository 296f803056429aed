// Parts that several views show.

import { button, el, fill } from "./dom.js";
import { problem } from "./feedback.js";
import { head, minute, spoken } from "./format.js";
import { conversationRoute, entityRoute, href, noteRoute } from "./route.js";

const PREVIEW_CHARACTERS = 320;

export function pageTitle(title, ...beside) {
  return el("div.title", {}, el("h1", { dir: "auto" }, title), beside);
}

export function section(title, ...content) {
  return el("section.stack", { "aria-label": title }, el("h2", {}, title), content);
}

export function emptyState(title, ...advice) {
  return el("div.empty", {}, el("h2", {}, title), advice);
}

/** Links that switch one value of the route. `choices` are pairs of a value and its label. */
export function switcher(label, route, name, choices, chosen) {
  const links = choices.map(([value, text]) =>
    el(
      "a",
      { id: `${name}-${value}`, href: href({ ...route, [name]: value }), "aria-current": value === chosen && "true" },
      text,
    ),
  );
  return el("div.switcher", { role: "group", "aria-label": label }, links);
}

export function pager(route, nextCursor, firstLabel, nextLabel) {
  return el(
    "div.row.end",
    {},
    route.cursor ? el("a.button", { href: href({ ...route, cursor: null }) }, firstLabel) : null,
    nextCursor && el("a.button", { href: href({ ...route, cursor: nextCursor }) }, nextLabel),
  );
}

/** Builds a few items at a time, since each may cost a request or a long comparison. */
export function inBatches(list, items, size, build) {
  const more = button("Show more", addBatch);
  function addBatch() {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + size).map(build));
    more.hidden = list.children.length === items.length;
  }
  addBatch();
  return [list, more];
}

export function byline(note) {
  return el(
    "p.byline",
    {},
    note.speaker && el("strong", { dir: "auto" }, note.speaker),
    el("time", { datetime: note.time, title: note.time }, minute(note.time)),
    el("span", {}, spoken(note.type ?? note.layer)),
    note.session && el("a", { href: href(placeOf(note)), title: "Read the conversation", dir: "auto" }, note.session),
    note.pinned && el("span.flag", {}, "pinned"),
    note.superseded_by && el("span.flag.warning", {}, "superseded"),
    !note.superseded_by && note.outdated && el("span.flag.warning", { dir: "auto" }, note.outdated),
    note.source && el("span", { dir: "auto" }, note.source),
  );
}

/** Only a message has a place among the turns. */
function placeOf({ id, session, layer }) {
  return layer === "message" ? conversationRoute(session, id) : { session };
}

export function noteLink(id, text) {
  return el("a.text", { href: href(noteRoute(id)), dir: "auto" }, head(text, PREVIEW_CHARACTERS));
}

/** A note known only by its id. Its text fills in when it arrives. */
export function notePreview(api, id) {
  const preview = el("div.preview", {}, el("span.quiet", {}, "Loading…"));
  api.note(id).then(
    (note) => fill(preview, noteLink(id, note.content), byline(note)),
    (error) => fill(preview, problem(error)),
  );
  return preview;
}

export function entityChip({ name, type }) {
  return el("a.chip", { href: href(entityRoute(name)), title: type }, typeDot(type), el("bdi", {}, name));
}

export function typeDot(type) {
  return el("span.dot", { "data-type": type });
}

/** `status` is that of its conflict. `ends` in the fact means that the note says it has ended. */
export function factLine({ source, type, target, ends }, { routeOf = entityRoute, status } = {}) {
  const end = (name) => el("a", { href: href(routeOf(name)), dir: "auto" }, name);
  const said = [end(source), " ", el("span", {}, spoken(type)), " ", ends && target === source ? "…" : end(target)];
  const flags = [ends && "has ended", { rejected: "rejected", pending: "waits for a decision" }[status]].filter(Boolean);
  return el("p.fact", {}, status === "rejected" ? el("s", {}, said) : said, flags.map((flag) => [" ", el("em.flag.warning", {}, flag)]));
}

export function unknownEntity(name, suggestions) {
  return el(
    "div.column.stack",
    {},
    pageTitle(name),
    emptyState(
      "No entity has this name",
      suggestions.length > 0 && [
        el("p", {}, "The nearest names are:"),
        el("div.items", {}, suggestions.map((known) => entityChip({ name: known }))),
      ],
      el("a", { href: href({ view: "entities" }) }, "List all entities"),
    ),
  );
}

/** The words that a fact was read from, and who read it. */
export function readFrom({ quote, reader, confidence }) {
  if (!quote) return null;
  const sure = confidence == null ? "" : `, ${Math.round(100 * confidence)}% sure`;
  return [el("blockquote.text", { dir: "auto" }, quote), el("p.quiet", {}, `Read by ${reader ?? "a model"}${sure}`)];
}
