// A person or project: what an agent is told of it, and how each fact changed.

import { button, el } from "../dom.js";
import { announce, attempt } from "../feedback.js";
import { capitalised, count, day, spoken, statement } from "../format.js";
import { factLine, inBatches, noteLink, notePreview, pageTitle, section, unknownEntity } from "../pieces.js";
import { graphRoute, href, refresh } from "../route.js";

const AT_A_TIME = 10;
const MOST_NOTES = 1000;

export async function entityView(context) {
  const { route, api } = context;
  const [timeline, profile] = await Promise.all([api.timeline(route.entity), api.profile(route.entity)]);
  const { entity, periods, rejected } = timeline;
  if (!entity) return unknownEntity(route.entity, timeline.suggestions);

  const kinds = Map.groupBy(periods, ({ type, source }) => (source === entity.name ? spoken(type) : `… ${spoken(type)} ${entity.name}`));
  // Several notes may state one fact, and some facts are stated both ways.
  const struck = [...Map.groupBy(rejected, (fact) => JSON.stringify([fact.type, fact.ends, [fact.source, fact.target].sort()])).values()];
  const histories = [...kinds].map(([kind, each]) =>
    el(
      "div.stack",
      {},
      el("h3", { dir: "auto" }, capitalised(kind)),
      inBatches(el("ol.history", { "aria-label": kind }), each, AT_A_TIME, (period) => periodItem(period, context)),
    ),
  );
  const tools = el("div.row", {}, el("span.quiet", {}, entity.type), el("a.button", { href: href(graphRoute(entity.name)) }, "Graph"));
  return el(
    "div.stack",
    {},
    pageTitle(entity.name, tools),
    timeline.truncated && el("p.caution", {}, "Only the newest facts are shown."),
    el(
      "div.split.aside-first",
      {},
      section("Timeline", histories.length ? histories : el("p.quiet", {}, "No fact about it is known yet.")),
      el("aside", {}, section("Profile", profileCard(profile))),
      rejected.length > 0 &&
        el("div.sections", {}, section("Rejected", inBatches(el("ol.history"), struck, AT_A_TIME, (claims) => rejectedItem(claims, context)))),
    ),
  );
}

function profileCard({ text, facts, tokens }) {
  if (!text) return el("p.quiet", {}, "An agent is told nothing of it at present.");
  return el(
    "div.card.padded.stack",
    {},
    el("ul", {}, facts.map((fact) => el("li", {}, factLine(fact)))),
    el("details", {}, el("summary.quiet", {}, `As an agent gets it, in ${count(tokens, "token")}`), el("pre", {}, text)),
  );
}

function periodItem(period, context) {
  const { valid_from, valid_to, note_ids, quote, ended_by } = period;
  const hasEnded = valid_to && new Date(valid_to) <= new Date();
  const span = valid_to ? `${day(valid_from)} to ${day(valid_to)}` : `Since ${day(valid_from)}`;
  const reject = (ends) => async () => {
    await context.api.reject(period, ends, ends ? [ended_by.note_id] : note_ids.slice(0, MOST_NOTES));
    return ends ? "It holds again." : `“${statement({ ...period, valid_to: null })}” was rejected.`;
  };
  return el(
    hasEnded ? "li.ended" : "li",
    {},
    el("div.row.spread", {}, factLine(period), action("Reject", reject(false), context)),
    el("p.byline", {}, el("span", {}, span), hasEnded && el("span.flag.warning", {}, "no longer true")),
    words({ quote, note_id: note_ids[0] }, context.api),
    note_ids.length > 1 && furtherNotes(note_ids.slice(1), context.api),
    ended_by && [
      el("div.row.spread", {}, el("p.byline", {}, "Ended by"), action("It has not ended", reject(true), context)),
      words(ended_by, context.api),
    ],
  );
}

function rejectedItem(claims, context) {
  const [fact] = claims;
  const restore = async () => {
    for (const { id } of claims) await context.api.decide(id, "accept");
    return "It counts as true again, in place of any fact of its time that excludes it.";
  };
  return el(
    "li.ended",
    {},
    el("div.row.spread", {}, factLine(fact, { status: "rejected" }), action("Bring back", restore, context)),
    words(fact, context.api),
  );
}

function words({ quote, note_id }, api) {
  return quote ? el("div.preview", {}, noteLink(note_id, `“${quote}”`)) : notePreview(api, note_id);
}

function furtherNotes(ids, api) {
  const details = el("details", {}, el("summary.quiet", {}, `Said in ${count(ids.length, "more note")}`));
  const load = () => details.append(...inBatches(el("div"), ids, AT_A_TIME, (id) => notePreview(api, id)));
  details.addEventListener("toggle", load, { once: true });
  return details;
}

/** `work` gives the news to announce. */
function action(label, work, { signal, mayWrite }) {
  async function run() {
    announce(await work());
    if (!signal.aborted) refresh();
  }
  return mayWrite && button(label, (control) => attempt(control, run), ".plain");
}
