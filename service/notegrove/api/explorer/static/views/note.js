// One note, with its attributes, links and history.

import { actions, ask } from "../dialog.js";
import { button, el, fill } from "../dom.js";
import { attempt } from "../feedback.js";
import { capitalised, count, day, head, minute, spoken } from "../format.js";
import { historyOf } from "../history.js";
import { byline, entityChip, factLine, inBatches, notePreview, pageTitle, readFrom, section } from "../pieces.js";
import { go, href, noteRoute } from "../route.js";

const SHOWN_CHARACTERS = 4000;
const QUOTED_CHARACTERS = 200;
const LINKS_AT_A_TIME = 8;
// How a link reads from the note that it points at.
const INCOMING = {
  related_to: "Related to",
  elaborates: "Elaborated by",
  updates: "Updated by",
  contradicts: "Contradicted by",
  explains: "Explained by",
  supersedes: "Superseded by",
  derived_from: "Source of",
};

export async function noteView(context) {
  const { route, api, mayWrite } = context;
  const [note, { revisions }] = await Promise.all([api.note(route.id), api.history(route.id)]);
  const tools = el(
    "div.row",
    {},
    el("a.button", { href: href({ view: "edit", id: note.id }) }, "Edit"),
    button("Erase", (control) => attempt(control, () => erase(note, context)), ".risky"),
  );
  const successor = note.superseded_by && el("a", { href: href(noteRoute(note.superseded_by)) }, "another note");
  return el(
    "div.stack",
    {},
    pageTitle("Note", mayWrite && tools),
    successor && el("p.caution", {}, "This note was superseded by ", successor, "."),
    el(
      "div.split",
      {},
      el("article.card.padded.stack", {}, byline(note), content(note.content)),
      el("aside", { "aria-label": "Attributes" }, attributes(note)),
      el("div.sections", {}, section("Links", links(note, api)), section("History", historyOf(note, revisions, context))),
    ),
  );
}

function content(text) {
  const shown = el("p.text.content", { dir: "auto" }, head(text, SHOWN_CHARACTERS));
  const showAll = (control) => {
    fill(shown, text);
    control.remove();
  };
  return [shown, text.length > SHOWN_CHARACTERS && button(`Show all ${count(text.length, "character")}`, showAll)];
}

function attributes(note) {
  const chips = (items) => items.length && el("div.items", {}, items);
  const rows = {
    Entities: chips(note.entities.map(entityChip)),
    Facts: note.relations.length && note.relations.map((relation) => statedFact(relation, note.disputed_relations)),
    "Read from it": note.read_facts.length && note.read_facts.map(readFact),
    Context: note.context,
    Outcome: note.outcome,
    Tags: chips(note.tags.map((tag) => el("a.chip", { href: href({ tag }), dir: "auto" }, tag))),
    Keywords: note.keywords.join(", "),
    Metadata: Object.keys(note.metadata).length && el("pre", { tabindex: 0 }, JSON.stringify(note.metadata, null, 2)),
    Recorded: `${minute(note.recorded_at)} as ${note.layer === "event" ? "an" : "a"} ${note.layer}`,
    Use: `Version ${note.version}, recalled or repeated ${count(note.hits, "time")}`,
    Key: note.key && el("code", {}, note.key),
    Id: el("code", {}, note.id),
  };
  const present = Object.entries(rows).filter(([, value]) => value);
  return el("dl.attributes", {}, present.map(([label, value]) => [el("dt", {}, label), el("dd", { dir: "auto" }, value)]));
}

function statedFact(relation, disputed) {
  const status = disputed.find((each) => ["source", "type", "target"].every((part) => each[part] === relation[part]))?.conflict;
  return [factLine(relation, { status }), relation.valid_to && el("p.quiet", {}, `until ${day(relation.valid_to)}`)];
}

function readFact(fact) {
  return [factLine(fact, { status: fact.conflict }), readFrom(fact)];
}

function links(note, api) {
  if (!note.links.length) return el("p.quiet", {}, "No other note is linked to this one.");
  return inBatches(el("ul.notes.card"), note.links, LINKS_AT_A_TIME, ({ id, type, direction, reason }) => {
    const label = direction === "outgoing" ? capitalised(spoken(type)) : (INCOMING[type] ?? `Linked (${spoken(type)}) from`);
    const why = el("p.byline", {}, el("span.flag", {}, label), reason && el("span", { dir: "auto" }, reason));
    return el("li", {}, why, notePreview(api, id));
  });
}

async function erase(note, { api, signal }) {
  const confirmed = await ask(
    "Erase this note?",
    el("blockquote.text", { dir: "auto" }, head(note.content, QUOTED_CHARACTERS)),
    el("p", {}, "Its history, its facts and all that was made from it go too. This cannot be undone."),
    actions("Erase for good", "danger"),
  );
  if (!confirmed) return;
  const receipt = await api.erase(note.id);
  if (!signal.aborted) go({}, { replace: true });
  const erased = [
    count(receipt.notes, "note"),
    count(receipt.revisions, "earlier version"),
    count(receipt.claims, "stated fact"),
    count(receipt.entities, "entity", "entities"),
  ];
  await ask(
    "Erased",
    el("ul.receipt", {}, erased.map((line) => el("li", {}, line))),
    el("p.quiet", {}, "Note ids: ", el("code", {}, receipt.note_ids.join(", "))),
    el("div.row.end", {}, el("button.primary", {}, "Done")),
  );
}
