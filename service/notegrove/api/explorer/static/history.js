// A note's history: what each change took away and added.

import { differences } from "./diff.js";
import { button, el } from "./dom.js";
import { announce, attempt } from "./feedback.js";
import { capitalised, head, minute, spoken, statement, tail } from "./format.js";
import { inBatches } from "./pieces.js";
import { href, noteRoute, refresh } from "./route.js";

const CHANGES_AT_A_TIME = 5;
const CONTEXT_CHARACTERS = 120;
const CHANGED_CHARACTERS = 3000;
const CAUSES = {
  edit: "Edited",
  revert: "Reverted",
  repeat: "Said again",
  describe: "Described",
  evolve: "Refined from linked notes",
};
// How each field reads: as a text, or as a list of items.
const FIELDS = {
  Text: (note) => note.content,
  Time: (note) => note.time,
  Speaker: (note) => note.speaker ?? "",
  Type: (note) => spoken(note.type ?? ""),
  Context: (note) => note.context ?? "",
  Outcome: (note) => note.outcome ?? "",
  Tags: (note) => note.tags,
  Keywords: (note) => note.keywords,
  Entities: (note) => note.entities.map(({ name }) => name),
  Facts: (note) => note.relations.map(statement),
  Metadata: (note) => JSON.stringify(note.metadata),
  Pinned: (note) => (note.pinned ? "yes" : "no"),
};

/** `revisions` are newest first, and each is the note as it was before one change. */
export function historyOf(note, revisions, { api, signal, mayWrite }) {
  if (!revisions.length) return el("p.quiet", {}, "It has not changed since it was written.");

  async function revert(version) {
    await api.revert(note.id, version, note.version);
    announce(`Went back to version ${version}.`);
    if (!signal.aborted) refresh();
  }
  const changes = revisions.map((before, index) => [before, revisions[index - 1] ?? note]);
  return inBatches(el("ol.history"), changes, CHANGES_AT_A_TIME, ([before, after]) => change(before, after, mayWrite && revert));
}

function change(before, after, revert) {
  const rows = Object.entries(FIELDS).flatMap(([label, read]) => {
    const [old, fresh] = [read(before), read(after)];
    const marked = Array.isArray(old) ? changedItems(old, fresh) : changedWords(old, fresh);
    return marked ? [el("dt", {}, label), el("dd", { dir: "auto" }, marked)] : [];
  });
  const evidence = before.evidence.map((id, index) => [
    index ? ", " : "Prompted by ",
    el("a", { href: href(noteRoute(id)) }, `note ${index + 1}`),
  ]);
  const about = el(
    "p.byline",
    {},
    el("strong", {}, CAUSES[before.cause] ?? capitalised(before.cause)),
    el("span", {}, `${minute(before.replaced_at)} by ${before.actor}`),
    evidence.length > 0 && el("span", {}, evidence),
  );
  const undo = (control) => attempt(control, () => revert(before.version));
  return el(
    "li",
    {},
    el("div.row.spread", {}, about, revert && button(`Revert to version ${before.version}`, undo, ".plain")),
    rows.length ? el("dl.changes", {}, rows) : el("p.quiet", {}, "Nothing that is shown here changed."),
  );
}

function changedItems(old, fresh) {
  const [had, has] = [new Set(old), new Set(fresh)];
  const marked = [...new Set([...old, ...fresh])].map((item) =>
    el(had.has(item) === has.has(item) ? "span" : had.has(item) ? "del" : "ins", {}, item),
  );
  return marked.some((item) => item.tagName !== "SPAN") && el("div.items", {}, marked);
}

function changedWords(old, fresh) {
  if (old === fresh) return null;
  return differences(old, fresh).map(({ same, removed, added }, index, all) => {
    if (same) return shortened(same, index > 0, index < all.length - 1);
    return [
      removed && el("del", {}, head(removed, CHANGED_CHARACTERS)),
      added && el("ins", {}, head(added, CHANGED_CHARACTERS)),
    ];
  });
}

/** Of a long unchanged stretch, only what touches a change. */
function shortened(text, followsChange, precedesChange) {
  if (text.length <= 2 * CONTEXT_CHARACTERS) return text;
  const ends = [followsChange && head(text, CONTEXT_CHARACTERS), precedesChange && tail(text, CONTEXT_CHARACTERS)];
  return ends.filter(Boolean).join("\n");
}
