// The bar at the top: sections, the namespace and the key.

import { button, el, fill } from "./dom.js";
import { forgetKey, hasKey } from "./key.js";
import { mayLeave } from "./leaving.js";
import { pickNamespace } from "./namespaces.js";
import { href, refresh } from "./route.js";

const SECTIONS = { notes: "Notes", conversations: "Conversations", entities: "Entities", conflicts: "Conflicts", import: "Import" };
const MOST_COUNTED = 99;
const waiting = el("span.badge", { title: "Waiting for a decision" });
const forget = button("Forget key", lock, ".plain");
let shownNamespace = null;

export async function showHeader(namespace, section, api, mayWrite) {
  if (namespace !== shownNamespace) fill(waiting);
  shownNamespace = namespace;
  const offered = Object.entries(SECTIONS).filter(([view]) => mayWrite || view !== "import");
  const links = offered.map(([view, label]) =>
    el("a", { href: href({ view }), "aria-current": view === section && "page" }, label, view === "conflicts" && waiting),
  );
  const picker = [el("span.quiet", {}, "Namespace "), el("bdi", {}, namespace)];
  forget.hidden = !hasKey();
  fill(
    document.getElementById("header"),
    el("a.brand", { href: href({}) }, el("img", { src: "explorer/icon.svg", alt: "" }), "notegrove"),
    el("nav", { "aria-label": "Sections" }, links),
    el("div.account", {}, forget, button(picker, () => pickNamespace(section), ".picker")),
  );
  // If this fails then so does the view, which tells why.
  const reply = await api?.conflicts({ limit: MOST_COUNTED + 1 }).catch(() => null);
  forget.hidden = !hasKey();
  if (!reply) return;
  const { length } = reply.conflicts;
  fill(waiting, length > 0 && (length > MOST_COUNTED ? `${MOST_COUNTED}+` : length));
}

async function lock() {
  if (!(await mayLeave())) return;
  forgetKey();
  fill(document.getElementById("view"));
  refresh();
}
