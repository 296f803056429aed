// Why a search found a note, in plain words. The signals are those of docs/retrieval.md.

import { el } from "./dom.js";
import { capitalised, spoken } from "./format.js";
import { href, noteRoute } from "./route.js";

// Each signal's wording, and the size from which it is worth naming before the list is opened.
const SIGNALS = {
  meaning: ["Near in meaning", 0.6],
  words: ["Has your words", 0.01],
  words_nearby: ["Your words are around this turn", 0.5],
  meaning_nearby: ["The turns around it match"],
  session: ["Its conversation matches"],
  subject: ["By or about whom you named", 0.01],
  date: ["From or about the date you named", 0.01],
  answer_kind: ["Gives a date or a number", 0.01],
  substance: ["Likely to tell something"],
  role: ["Said by a program", 0.5],
  standing: ["Lasting, and bears on the request", 0.7],
  expected: ["Has words that such a query needs", 0.7],
  novelty: ["Tells something new"],
  bridge: ["Connected to a top match", 0.5],
  fact: ["States a fact that you need", 0.5],
  freshness: ["Recent or often recalled"],
  replaces: ["May replace another match", 0.0001],
  outdated: ["No longer true", 0.01],
  newer_twin: ["The newer of two alike", 0.0001],
  reranker: ["The reranker's opinion"],
  overall: ["Meaning and words, beside the best match"],
  standalone: ["Base score outside a conversation"],
};
// A note that is no turn stands in for its own neighbours, so those signals say something else about it.
const STANDS_IN_FOR = { meaning_nearby: "overall", substance: "standalone" };
const FOUND_BY = { meaning: "its meaning", words: "its words", standing: "its bearing on the request", graph: "the graph" };

export function reasons(hit) {
  const signals = signalsOf(hit);
  const telling = signals.filter(({ value, least }) => Math.abs(value) >= least);
  const summary = telling.map(({ label, value }) => el(value < 0 ? "span.reason.against" : "span.reason", {}, label));
  const largest = Math.max(...signals.map(({ value }) => Math.abs(value)));
  return el(
    "details.reasons",
    {},
    el(
      "summary",
      {},
      summary.length ? summary : el("span.reason.weak", {}, "Only a weak match"),
      el("span.score", {}, `Score ${hit.score.toFixed(1)}`),
    ),
    el("table", {}, el("tbody", {}, signals.map((signal) => signalRow(signal, largest)))),
    origin(hit.explain),
  );
}

function signalsOf(hit) {
  const isTurn = hit.layer === "message" && hit.session;
  const sums = new Map();
  for (const [signal, value] of Object.entries(hit.explain.signals)) {
    const name = (!isTurn && STANDS_IN_FOR[signal]) || signal;
    sums.set(name, (sums.get(name) ?? 0) + value);
  }
  const worded = [...sums].map(([name, value]) => {
    const [label, least = Infinity] = SIGNALS[name] ?? [capitalised(spoken(name))];
    return name === "meaning" && value < 0 ? { label: "Far in meaning", least: Infinity, value } : { label, least, value };
  });
  return worded.sort((a, b) => b.value - a.value);
}

function signalRow({ label, value }, largest) {
  const bar = el(value < 0 ? "div.bar.against" : "div.bar");
  bar.style.width = `${(100 * Math.abs(value)) / largest}%`;
  const amount = `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
  return el("tr", {}, el("th", { scope: "row" }, label), el("td", {}, bar), el("td", {}, amount));
}

function origin({ found_by, via, path }) {
  const ways = new Intl.ListFormat("en").format(found_by.map((way) => FOUND_BY[way] ?? way));
  const other = via && el("a", { href: href(noteRoute(via.note_id)) }, "another match");
  const chain = found_by.includes("graph") && path.join(", then ");
  return el("p.quiet", {}, ways && `Found through ${ways}. `, via ? [connection(via), other, "."] : chain);
}

function connection({ edge, entity }) {
  if (edge.includes("REPLACE")) return edge === "REPLACES" ? "It replaces " : "It may replace ";
  if (entity) return `It shares “${entity}” with `;
  return edge === "NEXT" ? "It was said just before or after " : `It is linked (${spoken(edge)}) with `;
}
