// Shows the view that the address names.

import { connect } from "./api.js";
import { ignoreSecondClicks } from "./clicks.js";
import { dismissAll } from "./dialog.js";
import { button, el, fill } from "./dom.js";
import { acceptDrops } from "./dropping.js";
import { clearProblem, problem } from "./feedback.js";
import { showHeader } from "./header.js";
import { isHeld, mayLeave, release } from "./leaving.js";
import { firstNamespace } from "./namespaces.js";
import { currentRoute, href, refresh } from "./route.js";
import { conflictsView } from "./views/conflicts.js";
import { conversationsView, conversationView } from "./views/conversations.js";
import { editView } from "./views/edit.js";
import { entitiesView } from "./views/entities.js";
import { entityView } from "./views/entity.js";
import { graphView } from "./views/graph.js";
import { importView } from "./views/import.js";
import { noteView } from "./views/note.js";
import { notesView } from "./views/notes.js";

const VIEWS = new Map([
  ["notes", { build: notesView, section: "notes" }],
  ["note", { build: noteView, section: "notes", needs: "id" }],
  ["edit", { build: editView, section: "notes", needs: "id" }],
  ["conversations", { build: conversationsView, section: "conversations" }],
  ["conversation", { build: conversationView, section: "conversations", needs: "session" }],
  ["entities", { build: entitiesView, section: "entities" }],
  ["entity", { build: entityView, section: "entities", needs: "entity" }],
  ["graph", { build: graphView, section: "entities", needs: "entity" }],
  ["conflicts", { build: conflictsView, section: "conflicts" }],
  ["import", { build: importView, section: "import" }],
]);
const main = document.getElementById("view");
let showing = new AbortController();
let shownPlace = null;
let shownEntry = 0;

async function show() {
  if (isHeld()) {
    if (location.hash === shownPlace) return;
    if (!(await mayLeave())) {
      // A new entry of the history has no number yet.
      if (isHeld() && location.hash !== shownPlace) history.go(shownEntry - (history.state ?? shownEntry + 1));
      return;
    }
  }
  dismissAll();
  shownEntry = history.state ?? shownEntry + 1;
  history.replaceState(shownEntry, "");
  release();
  showing.abort();
  showing = new AbortController();
  const { signal } = showing;
  const route = currentRoute();
  main.setAttribute("aria-busy", "true");
  clearProblem();
  if (!route.namespace) {
    route.namespace = await firstNamespace();
    if (signal.aborted) return;
    history.replaceState(shownEntry, "", href(route));
  }
  const named = VIEWS.get(route.view);
  const view = named && (!named.needs || route[named.needs]) ? named : VIEWS.get("notes");
  const api = connect(route.namespace, signal);
  const { access, refusal } = await api.access().catch((error) => ({ refusal: error }));
  if (signal.aborted) return;
  const mayWrite = access === "write";
  showHeader(route.namespace, view.section, refusal ? null : api, mayWrite);
  const content = refusal ? failureView(refusal) : await view.build({ route, api, signal, mayWrite }).catch(failureView);
  if (signal.aborted) return;
  const focusedId = main.contains(document.activeElement) && document.activeElement.id;
  fill(main, content).removeAttribute("aria-busy");
  arrive(route, focusedId);
}

/** A control that changed the view keeps the focus. Otherwise the focus goes to the heading. */
function arrive(route, focusedId) {
  const heading = main.querySelector("h1");
  document.title = `${heading.textContent} · ${route.namespace} · notegrove`;
  heading.tabIndex = -1;
  ((focusedId && document.getElementById(focusedId)) || heading).focus({ preventScroll: true });
  if (shownPlace !== location.hash) {
    scrollTo(0, 0);
    main.querySelector("[aria-current=location]")?.scrollIntoView({ block: "center" });
  }
  shownPlace = location.hash;
}

function failureView(error) {
  const title = { 401: "A key is needed", 403: "No access", 404: "Not found" }[error.status] ?? "That did not work";
  return el("div.column.stack", {}, el("h1", {}, title), problem(error), el("div", {}, button("Try again", refresh)));
}

ignoreSecondClicks(main);
acceptDrops();
addEventListener("hashchange", show);
addEventListener("keydown", (event) => {
  const search = main.querySelector("input[type=search]");
  if (event.key === "/" && search && !event.target.closest("input, textarea, select, dialog")) {
    event.preventDefault();
    search.focus();
    search.select();
  }
});
show();
