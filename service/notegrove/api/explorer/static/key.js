// The API key. It stays in this tab, and travels only in a header.

import { actions, ask } from "./dialog.js";
import { el, labelled } from "./dom.js";

const STORED_AS = "notegrove-key";
let question = null;

export const hasKey = () => sessionStorage.getItem(STORED_AS) !== null;
export const forgetKey = () => sessionStorage.removeItem(STORED_AS);

export function authorization() {
  if (!hasKey()) return {};
  // A header holds bytes, and the service reads them as UTF-8.
  const bytes = new TextEncoder().encode(sessionStorage.getItem(STORED_AS));
  return { Authorization: `Bearer ${String.fromCharCode(...bytes)}` };
}

/** Whether there is another key to try than the one in `refused`. Requests that fail together share one question. */
export async function askForKey(refused) {
  if (hasKey() && authorization().Authorization !== refused.Authorization) return true;
  question ??= askOnce().finally(() => (question = null));
  return question;
}

async function askOnce() {
  const wasRefused = hasKey();
  forgetKey();
  const key = el("input", { type: "password", required: true, autocomplete: "off" });
  const given = await ask(
    "This service needs a key",
    wasRefused && el("p.problem", { role: "alert" }, "That key was not accepted."),
    labelled("API key", key),
    el("p.quiet", {}, "It is kept until you close this tab."),
    actions("Unlock"),
  );
  if (given) sessionStorage.setItem(STORED_AS, key.value.trim());
  return given;
}
