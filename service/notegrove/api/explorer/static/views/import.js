// Importing files, one after another, with a line that accounts for each.

import { el, fill } from "../dom.js";
import { receiveDrops } from "../dropping.js";
import { problem } from "../feedback.js";
import { capitalised, count } from "../format.js";
import { holdWhile } from "../leaving.js";
import { emptyState, pageTitle } from "../pieces.js";

// The service's limit for a request, less room for the form around the file.
const LARGEST_BYTES = 32 * 2 ** 20 - 4096;
const LISTED_PROBLEMS = 20;

export async function importView({ route, api, signal, mayWrite }) {
  if (!mayWrite) {
    receiveDrops(() => {}, signal);
    return el("div.column.stack", {}, pageTitle("Import"), emptyState("This key may only read"));
  }
  const list = el("ul.notes.card", { "aria-label": "Imported files", "aria-live": "polite" });
  let queue = Promise.resolve();
  let unfinished = 0;

  function take(files) {
    for (const [at, each] of files.entries()) {
      const isTwin = files.findIndex(({ file }) => file.name === each.file.name) < at;
      const outcome = el("div.stack", {}, el("p.quiet", {}, "Waiting…"));
      list.append(el("li", {}, el("strong", { dir: "auto" }, each.file.name), outcome));
      unfinished += 1;
      queue = queue.then(async () => {
        if (signal.aborted) return;
        fill(outcome, el("p.quiet", {}, "Reading…"));
        fill(outcome, await upload(api, each, isTwin).then(account, problem));
        unfinished -= 1;
      });
    }
  }
  const onchange = () => {
    take(Array.from(chooser.files, (file) => ({ file })));
    chooser.value = "";
  };
  const chooser = el("input", { type: "file", multiple: true, "aria-label": "Files to import", onchange });
  holdWhile(() => unfinished > 0, "Files that still wait will not be imported.");
  receiveDrops(take, signal);
  return el(
    "div.column.stack",
    {},
    pageTitle("Import", el("p.quiet", {}, "Into ", el("bdi", {}, route.namespace))),
    emptyState(
      "Drop files on any page, or choose them",
      el("p", {}, "PDF, Word, HTML, text, CSV, Markdown, chat exports, or a zip of those. A document replaces an earlier one of its name."),
      chooser,
    ),
    list,
  );
}

async function upload(api, { file, isFolder }, isTwin) {
  if (isTwin) throw new Error("It would replace the other file of this name. Rename one, or zip their folders.");
  if (isFolder) throw new Error("It is a folder. Zip it, or use the command notegrove import.");
  if (file.size > LARGEST_BYTES) throw new Error("It is over 32 MB. Use the command notegrove import.");
  return api.upload(file);
}

function account({ stored, duplicate, updated, masked_secrets, sources_unchanged, problems }) {
  const parts = [
    stored || !sources_unchanged ? `${count(stored, "note")} stored` : "Nothing new",
    duplicate && `${duplicate.toLocaleString()} known already`,
    updated && `${updated.toLocaleString()} updated`,
    masked_secrets && `${count(masked_secrets, "secret")} masked`,
  ];
  const listed = problems.slice(0, LISTED_PROBLEMS);
  return [
    el("p", {}, parts.filter(Boolean).join(" · ")),
    listed.map(({ where, kind, reason }) => el("p.caution", { dir: "auto" }, `${capitalised(kind)}: ${where}: ${reason}`)),
    problems.length > listed.length && el("p.quiet", {}, `And ${count(problems.length - listed.length, "more problem")}.`),
  ];
}
