// Modal questions.

import { button, el } from "./dom.js";

/** Resolves to true if the dialog's form was submitted, and to false if it was dismissed. */
export function ask(title, ...content) {
  return new Promise((resolve) => {
    let submitted = false;
    const onclose = () => {
      dialog.remove();
      resolve(submitted);
    };
    const body = el("form.stack", { method: "dialog", onsubmit: () => (submitted = true) }, el("h2", {}, title), content);
    const dialog = el("dialog", { "aria-label": title, onclose }, body);
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** Cancel comes first, so that it has the focus when there is nothing to type. */
export function actions(label, kind = "primary") {
  return el("div.row.end", {}, button("Cancel", dismiss), el(`button.${kind}`, {}, label));
}

/** A question about one page must not stay open over the next. The one for a key belongs to no page. */
export function dismissAll() {
  for (const dialog of document.querySelectorAll("dialog:not(:has([type=password]))")) dialog.close();
}

export function dismiss(inside) {
  inside.closest("dialog").close();
}
