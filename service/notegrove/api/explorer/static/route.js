// All that a view shows is named in the address's hash, so back, reload and links work.

export function currentRoute() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** The address of a route, in the open namespace unless it names another. */
export function href(route) {
  const parts = Object.entries({ namespace: currentRoute().namespace, ...route });
  return `#${new URLSearchParams(parts.filter(([, value]) => value))}`;
}

export function go(route, { replace = false } = {}) {
  const address = href(route);
  if (address === location.hash) refresh();
  else if (replace) {
    history.replaceState(history.state, "", address);
    refresh();
  } else location.assign(address);
}

export function refresh() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export const noteRoute = (id) => ({ view: "note", id });
export const conversationRoute = (session, at) => ({ view: "conversation", session, at });
export const entityRoute = (entity) => ({ view: "entity", entity });
export const graphRoute = (entity) => ({ view: "graph", entity });
