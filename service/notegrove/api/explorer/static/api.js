// Calls the HTTP API.

import { askForKey, authorization } from "./key.js";

class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** The API of one namespace. `signal` cancels reads; a change always runs to its end. */
export function connect(namespace, signal) {
  const get = (path, fields) => request("GET", path, { namespace, ...fields }, signal);
  const query = (path, fields) => request("POST", path, { namespace, ...fields }, signal);
  const change = (method, path, fields) => request(method, path, { namespace, ...fields });
  const notePath = (id) => `notes/${encodeURIComponent(id)}`;
  return {
    status: () => get("status"),
    access: () => get("access"),
    schema: () => request("GET", "schema", {}, signal),
    notes: (fields) => get("notes", fields),
    note: (id) => get(notePath(id)),
    history: (id) => get(`${notePath(id)}/history`),
    entities: (fields) => get("entities", fields),
    conversations: (fields) => get("sessions", fields),
    turns: (fields) => get("turns", fields),
    timeline: (entity) => get("timeline", { entity }),
    profile: (subject) => query("profile", { subject }),
    conflicts: (fields) => get("conflicts", fields),
    // Looking through a memory must not change what it recalls.
    search: (fields) => query("search", { ...fields, explain: true, track_hits: false }),
    graph: (fields) => query("graph/query", fields),
    edit: (id, fields) => change("PATCH", notePath(id), fields),
    revert: (id, version, expected_version) =>
      change("POST", `${notePath(id)}/revert`, { version, expected_version }),
    erase: (id) => change("DELETE", notePath(id)),
    decide: (id, action) => change("POST", `conflicts/${encodeURIComponent(id)}`, { action }),
    reject: ({ source, type, target }, ends, note_ids) =>
      change("POST", "facts/reject", { source, type, target, ends, note_ids, supplied: true }),
    upload(file) {
      const form = new FormData();
      form.set("namespace", namespace);
      form.set("file", file);
      return request("POST", "documents", form);
    },
  };
}

export function listNamespaces(cursor) {
  return request("GET", "namespaces", { cursor, limit: 100 });
}

async function request(method, path, fields, signal) {
  const headers = authorization();
  const response = await send(method, path, fields, headers, signal);
  if (response.status === 401 && (await askForKey(headers))) return request(method, path, fields, signal);
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  const message = reply?.error?.message ?? `the reply, with status ${response.status}, could not be read`;
  throw new Refusal(response.status, message);
}

async function send(method, path, fields, headers, signal) {
  const hasBody = method === "POST" || method === "PATCH";
  const isJson = hasBody && !(fields instanceof FormData);
  const parameters = hasBody ? "" : `?${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
  try {
    return await fetch(`v1/${path}${parameters}`, {
      method,
      signal,
      cache: "no-store",
      headers: isJson ? { ...headers, "Content-Type": "application/json" } : headers,
      body: isJson ? JSON.stringify(fields) : hasBody ? fields : null,
    });
  } catch {
    throw new Error("The service does not answer. Is it still running?");
  }
}
