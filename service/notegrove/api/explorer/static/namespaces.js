// Choosing a namespace. A key may not be allowed to list them, so a name can always be typed.

import { connect, listNamespaces } from "./api.js";
import { actions, ask, dismiss } from "./dialog.js";
import { button, el, fill, labelled } from "./dom.js";
import { attempt, problem } from "./feedback.js";
import { count } from "./format.js";
import { currentRoute, go, href } from "./route.js";

const DEFAULT = "default";

/** `default` unless it is empty, and then the first that has notes. The view that follows tells of any failure. */
export async function firstNamespace() {
  const status = await connect(DEFAULT).status().catch((error) => (error.status === 403 ? { notes: 0 } : null));
  if (!status || status.notes) return DEFAULT;
  const { namespaces } = await listNamespaces().catch(() => ({ namespaces: [] }));
  return namespaces.find(({ notes }) => notes > 0)?.name ?? DEFAULT;
}

export async function pickNamespace(view) {
  const list = el("ul.choices");
  const more = el("div");
  const narrow = () => {
    for (const item of list.children) item.hidden = !item.dataset.name.includes(typed.value.toLowerCase());
  };
  const typed = el("input", { required: true, autocomplete: "off", autocapitalize: "none", oninput: narrow });

  async function load(cursor) {
    const { namespaces, next_cursor } = await listNamespaces(cursor);
    list.append(...namespaces.map((namespace) => choice(namespace, view)));
    narrow();
    fill(more, next_cursor && button("Show more", (control) => attempt(control, () => loadOrTell(next_cursor))));
  }
  const loadOrTell = (cursor) => load(cursor).catch((error) => fill(more, problem(error)));

  loadOrTell();
  if (await ask("Open a namespace", labelled("Type a name, or pick one", typed), list, more, actions("Open"))) {
    go({ namespace: typed.value, view });
  }
}

function choice({ name, notes }, view) {
  const attributes = {
    href: href({ namespace: name, view }),
    "aria-current": name === currentRoute().namespace && "true",
    onclick: (event) => dismiss(event.target),
  };
  const link = el("a", attributes, el("bdi", {}, name), " ", el("span.quiet", {}, count(notes, "note")));
  return el("li", { "data-name": name.toLowerCase() }, link);
}
