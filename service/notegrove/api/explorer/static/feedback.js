// Tells how an action went.

import { button, el, fill } from "./dom.js";
import { capitalised } from "./format.js";

const NEWS_MILLISECONDS = 5000;
const region = document.getElementById("feedback");

export function announce(message) {
  const news = el("p.toast", { role: "status" }, message);
  fill(region, news);
  setTimeout(() => news.remove(), NEWS_MILLISECONDS);
}

/** Runs what a button does, once at a time, and shows the cause if it fails. */
export async function attempt(control, work) {
  // `disabled` would take the keyboard's focus away.
  if (control.getAttribute("aria-disabled")) return;
  control.setAttribute("aria-disabled", "true");
  clearProblem();
  try {
    await work();
  } catch (error) {
    const message = el("span", {}, describe(error));
    fill(region, el("div.toast.problem", { role: "alert" }, message, button("Dismiss", clearProblem)));
  } finally {
    control.removeAttribute("aria-disabled");
  }
}

export function clearProblem() {
  region.querySelector(".problem")?.remove();
}

export function problem(error) {
  return el("p.problem", { role: "alert" }, describe(error));
}

function describe(error) {
  return error.status === 403 ? `Not allowed: ${error.message}` : capitalised(error.message);
}
