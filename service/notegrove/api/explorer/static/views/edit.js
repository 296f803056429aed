// Editing a note. Only changed fields are sent, so generated attributes do not become the user's own.

import { button, el, form, labelled, select } from "../dom.js";
import { announce, attempt } from "../feedback.js";
import { spoken } from "../format.js";
import { holdWhile, release } from "../leaving.js";
import { factLine, pageTitle } from "../pieces.js";
import { go, href, noteRoute } from "../route.js";

const CHANGED_MEANWHILE =
  "Someone else changed this note after you opened it, so nothing was saved. Copy your text, then reload the page.";

export async function editView({ route, api, signal, mayWrite }) {
  if (!mayWrite) throw Object.assign(new Error("this key may only read"), { status: 403 });
  const [note, schema] = await Promise.all([api.note(route.id), api.schema()]);
  const fields = {
    content: text("Text", el("textarea", { rows: 7, required: true }), note.content),
    time: text("Time, in ISO 8601", el("input", { required: true }), note.time),
    speaker: text("Speaker", el("input"), note.speaker),
    type: text("Type", select({}, [["", "none"], ...typeChoices(schema.eventTypes, note.type)]), note.type),
    context: text("Context", el("textarea", { rows: 2 }), note.context),
    outcome: text("Outcome", el("textarea", { rows: 2 }), note.outcome),
    tags: lines("Tags, one on each line", note.tags),
    keywords: lines("Keywords, one on each line", note.keywords),
    relations: facts(note, schema.relationTypes),
    pinned: checkbox("Pinned, so that it never decays", note.pinned),
  };
  // Read back from the controls, which tidy line ends, so that an untouched field never looks changed.
  const values = () => Object.entries(fields).map(([name, field]) => [name, field.read()]);
  const opened = new Map(values());
  const changes = () => values().filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(opened.get(name)));
  holdWhile(() => changes().length > 0, "Your changes to this note are not saved.");

  async function save() {
    const changed = changes();
    if (changed.length) {
      // What was typed meanwhile would not be saved.
      submit.form.inert = true;
      await api
        .edit(note.id, { ...Object.fromEntries(changed), expected_version: note.version })
        .catch((error) => {
          submit.form.inert = false;
          throw error.status === 409 ? new Error(CHANGED_MEANWHILE) : error;
        });
    }
    announce(changed.length ? "Saved." : "Nothing was changed.");
    if (signal.aborted) return;
    release();
    go(noteRoute(note.id), { replace: true });
  }

  const together = (...names) => el("div.fields", {}, names.map((name) => fields[name].element));
  const submit = el("button.primary", {}, "Save");
  return el(
    "div.column.stack",
    {},
    pageTitle("Edit note", el("p.quiet", {}, `Version ${note.version} stays in its history`)),
    form(
      ".card.padded.stack",
      () => attempt(submit, save),
      together("content"),
      together("time", "speaker", "type"),
      together("context", "outcome"),
      together("tags", "keywords"),
      fields.relations.element,
      fields.pinned.element,
      el("div.row.end", {}, el("a.button", { href: href(noteRoute(note.id)) }, "Cancel"), submit),
    ),
  );
}

function text(label, control, value) {
  control.value = value ?? "";
  return { element: labelled(label, control), read: () => (control.value.trim() ? control.value : null) };
}

function lines(label, items) {
  const { element, read } = text(label, el("textarea", { rows: 4 }), items.join("\n"));
  return { element, read: () => (read() ?? "").split("\n").map((line) => line.trim()).filter(Boolean) };
}

function checkbox(label, checked) {
  const control = el("input", { type: "checkbox", checked });
  return { element: el("label.check", {}, control, label), read: () => control.checked };
}

function facts({ relations, disputed_relations }, types) {
  const readers = new Map();
  const rows = el("div.stack");
  function addRow({ source, type, target, valid_to }) {
    const from = el("input", { value: source, required: true, "aria-label": "Source" });
    const relation = select({ "aria-label": "Relation" }, typeChoices(types, type), type);
    const to = el("input", { value: target, required: true, "aria-label": "Target" });
    const remove = () => {
      row.remove();
      add.focus();
    };
    const row = el("div.fact-fields", {}, from, relation, to, button("Remove", remove, ".plain"));
    readers.set(row, () => ({ source: from.value, type: relation.value, target: to.value, valid_to }));
    rows.append(row);
    return from;
  }
  const add = button("Add a fact", () => addRow({}).focus());
  relations.forEach(addRow);
  const disputed = disputed_relations.map((relation) => factLine(relation, { status: relation.conflict }));
  return {
    element: el("fieldset.stack", {}, el("legend", {}, "Facts that it states"), rows, disputed, add),
    read: () => Array.from(rows.children, (row) => readers.get(row)()),
  };
}

/** The note's own type stays a choice, even if the schema has since dropped it. */
function typeChoices(types, current) {
  return [...new Set([...types, current])].filter(Boolean).sort().map((type) => [type, spoken(type)]);
}
