// Facts that exclude each other, for a person to settle.

import { button, el } from "../dom.js";
import { announce, attempt } from "../feedback.js";
import { minute, statement } from "../format.js";
import { emptyState, factLine, inBatches, noteLink, notePreview, pageTitle, switcher } from "../pieces.js";
import { refresh } from "../route.js";

const STATES = [
  ["pending", "Waiting"],
  ["accepted", "Accepted"],
  ["rejected", "Rejected"],
];
const MOST_LISTED = 200;
const AT_A_TIME = 10;

export async function conflictsView({ route, api, signal, mayWrite }) {
  const status = route.status ?? "pending";
  const { conflicts } = await api.conflicts({ status, limit: MOST_LISTED });

  async function decide(conflict, action) {
    const decided = await api.decide(conflict.id, action);
    announce(`“${statement(conflict.candidate)}” was ${decided.status}.`);
    if (!signal.aborted) refresh();
  }
  const list = el("ul.stack", { "aria-label": "Conflicts" });
  return el(
    "div.column.stack",
    {},
    pageTitle("Conflicts", switcher("Status", route, "status", STATES, status)),
    conflicts.length
      ? [
          mayWrite && el("p.quiet", {}, "Accept the new fact to put it in the other's place, or reject it. Either can be undone."),
          inBatches(list, conflicts, AT_A_TIME, (conflict) => conflictCard(conflict, api, mayWrite && decide)),
        ]
      : emptyState(
          status === "pending" ? "Nothing to settle" : `No fact was ${status}`,
          el("p", {}, "When two facts exclude each other and time cannot decide, the newcomer waits for your decision."),
        ),
    conflicts.length === MOST_LISTED && el("p.quiet", {}, `Only the latest ${MOST_LISTED} are listed.`),
  );
}

function conflictCard(conflict, api, decide) {
  const choice = (label, action, classes) =>
    conflict.status !== `${action}ed` &&
    button(label, (control) => attempt(control, () => decide(conflict, action)), classes);
  return el(
    "li.card.padded.stack",
    {},
    el("div.fields", {}, side("Known before", conflict.existing, api), side("New", conflict.candidate, api, conflict.status)),
    decide && el("div.row.end", {}, choice("Reject new fact", "reject"), choice("Accept new fact", "accept", ".primary")),
  );
}

function side(title, fact, api, status) {
  if (!fact) return el("div.side", {}, el("h2", {}, title), el("p.quiet", {}, "None, or it has been erased."));
  const source = fact.quote
    ? el("div.preview", {}, noteLink(fact.note_id, fact.quote), el("p.byline", {}, minute(fact.time)))
    : notePreview(api, fact.note_id);
  return el("div.side", {}, el("h2", {}, title), factLine(fact, { status: status === "rejected" && status }), source);
}
