// Asks before work that is not saved, or not finished, is left behind.

import { actions, ask } from "./dialog.js";
import { el } from "./dom.js";

let held = null;
let question = null;

/** Until the view is left: `wouldLose` says whether leaving it now loses anything, and `warning` says what. */
export function holdWhile(wouldLose, warning) {
  held = { wouldLose, warning };
}

export function release() {
  held = null;
}

export const isHeld = () => Boolean(held?.wouldLose());

export async function mayLeave() {
  if (isHeld()) {
    question ??= ask("Leave this page?", el("p", {}, held.warning), actions("Leave", "danger")).finally(() => (question = null));
    if (!(await question)) return false;
  }
  release();
  return true;
}

addEventListener("beforeunload", (event) => isHeld() && event.preventDefault());
