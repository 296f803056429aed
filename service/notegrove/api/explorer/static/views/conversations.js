// The list of conversations, and one read from its first turn to its last.

import { el } from "../dom.js";
import { count, head, minute } from "../format.js";
import { emptyState, pageTitle, pager } from "../pieces.js";
import { conversationRoute, href, noteRoute } from "../route.js";

const LISTED = 30;
const TURNS = 50;
const TITLE_CHARACTERS = 120;
const TURN_CHARACTERS = 4000;

export async function conversationsView({ route, api }) {
  const { conversations, next_cursor } = await api.conversations({ cursor: route.cursor, limit: LISTED });
  return el(
    "div.column.stack",
    {},
    pageTitle("Conversations", el("p.quiet", {}, "Latest first")),
    conversations.length
      ? el("ol.notes.card", { "aria-label": "Conversations" }, conversations.map(summary))
      : emptyState("No conversations yet", el("p", {}, "Notes that are written with a session appear here.")),
    pager(route, next_cursor, "Latest", "Older"),
  );
}

function summary({ session, title, opening, turns, ended_at }) {
  return el(
    "li",
    {},
    el("a.text", { href: href(conversationRoute(session)), dir: "auto" }, head(title ?? opening, TITLE_CHARACTERS)),
    el("p.byline", {}, el("time", {}, minute(ended_at)), el("span", {}, count(turns, "turn")), el("bdi", {}, session)),
  );
}

export async function conversationView({ route, api }) {
  const { session, at } = route;
  const { turns, offset, total } = await api.turns({ session, around: at, offset: route.offset, limit: route.limit ?? TURNS });
  const end = offset + turns.length;
  const to = (label, start, limit) => el("a.button", { href: href({ ...conversationRoute(session), offset: start, limit }) }, label);
  const steps = () =>
    el(
      "div.row.end",
      {},
      offset > 0 && [to("First", 0), to("Earlier", Math.max(0, offset - TURNS), offset < TURNS && offset)],
      end < total && [to("Later", end), to("Last", Math.max(end, total - TURNS))],
    );
  return el(
    "div.column.stack",
    {},
    pageTitle(turns[0]?.source ?? session, el("a", { href: href({ session }) }, "Search in it")),
    el("div.row.spread", {}, el("p.quiet", {}, turns.length > 0 && `Turns ${offset + 1} to ${end} of ${total}`), steps()),
    el("ol.turns", { "aria-label": "Turns" }, turns.map((turn) => bubble(turn, turn.id === at))),
    steps(),
  );
}

function bubble({ id, content, speaker, role, time, superseded_by }, isSought) {
  const about = el(
    "p.byline",
    {},
    el("strong", { dir: "auto" }, speaker ?? role),
    el("a", { href: href(noteRoute(id)), title: "Open this note" }, el("time", { datetime: time }, minute(time))),
    superseded_by && el("span.flag.warning", {}, "superseded"),
  );
  return el(
    "li.card",
    { "data-role": role, "aria-current": isSought && "location" },
    about,
    el("p.text", { dir: "auto" }, head(content, TURN_CHARACTERS)),
    content.length > TURN_CHARACTERS && el("a", { href: href(noteRoute(id)) }, "Read all of it"),
  );
}
