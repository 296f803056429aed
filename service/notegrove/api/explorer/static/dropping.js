// Files that are dropped anywhere on the page go to the view that imports them.

import { mayLeave } from "./leaving.js";
import { currentRoute, go } from "./route.js";

let dropped = null;
let receiver = null;

export function acceptDrops() {
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
  const mark = (on) => document.body.classList.toggle("dropping", on);
  // If the view could not open, its files must not turn up later, or in another namespace.
  addEventListener("hashchange", () => {
    const { view, namespace } = currentRoute();
    if (view !== "import" || namespace !== dropped?.namespace) dropped = null;
  });
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    mark(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || mark(false));
  addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    // The browser would otherwise open the file in place of the page.
    event.preventDefault();
    mark(false);
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    const files = items.map((item) => ({ file: item.getAsFile(), isFolder: item.webkitGetAsEntry()?.isDirectory }));
    if (receiver) receiver(files);
    else if (await mayLeave()) {
      dropped = { files, namespace: currentRoute().namespace };
      go({ view: "import" });
    }
  });
}

/** Hands over what was dropped before the view opened, and what is dropped until `signal` ends it. */
export function receiveDrops(receive, signal) {
  receiver = receive;
  signal.addEventListener("abort", () => (receiver = null));
  receive(dropped?.files ?? []);
  dropped = null;
}
