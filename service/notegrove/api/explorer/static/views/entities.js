// The entities of a namespace, each with a page of its own.

import { el, form, select } from "../dom.js";
import { count } from "../format.js";
import { emptyState, pageTitle, pager, typeDot } from "../pieces.js";
import { entityRoute, go, href } from "../route.js";

const PAGE = 60;

export async function entitiesView({ route, api }) {
  const [page, schema] = await Promise.all([
    api.entities({ type: route.type, cursor: route.cursor, limit: PAGE }),
    api.schema(),
  ]);
  const name = el("input", { type: "search", required: true, placeholder: "A name", "aria-label": "Name of an entity" });
  const types = select(
    { id: "type", "aria-label": "Type", onchange: () => go({ view: "entities", type: types.value }) },
    [["", "All types"], ...schema.entityTypes.toSorted().map((type) => [type, type])],
    route.type,
  );
  return el(
    "div.column.stack",
    {},
    pageTitle("Entities", types),
    form(".search", () => go(entityRoute(name.value.trim())), name, el("button.primary", {}, "Open")),
    page.entities.length
      ? el("ul.entities", { "aria-label": "Entities" }, page.entities.map(entityCard))
      : emptyState(
          route.type ? "No entity has this type" : "No entities yet",
          el("p", {}, "People, projects and places appear here once a note names them."),
        ),
    pager(route, page.next_cursor, "First", "Next"),
  );
}

function entityCard({ name, type, aliases, mentions }) {
  const link = el(
    "a.card",
    { href: href(entityRoute(name)) },
    el("strong", {}, typeDot(type), el("bdi", {}, name)),
    el("span.quiet", {}, [type, count(mentions, "note")].filter(Boolean).join(" · ")),
    aliases.length > 0 && el("span.quiet", {}, `Also ${aliases.join(", ")}`),
  );
  return el("li", {}, link);
}
