// The words that differ between two texts, by Myers's shortest edit script.

// Past either bound the search gives up, and the stretch that differs counts as replaced whole.
const MOST_EDITS = 2000;
const MOST_COMPARISONS = 20_000_000;
// The dictionary is slow, so in longer texts each Chinese character stands alone.
const MOST_SEGMENTED = 20_000;

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
const TOKEN = new RegExp(String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}]){1,100}|\s{1,100}|.`, "gsu");
const segmenter = new Intl.Segmenter("zh", { granularity: "word" });

/** Stretches in order. Each is `{same}` or `{removed, added}`. */
export function differences(before, after) {
  const split = Math.max(before.length, after.length) > MOST_SEGMENTED ? tokens : words;
  const [old, fresh] = [split(before), split(after)];
  const shorter = Math.min(old.length, fresh.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === fresh[start]) start++;
  while (start + end < shorter && old.at(-1 - end) === fresh.at(-1 - end)) end++;
  const [a, b] = [old, fresh].map((all) => all.slice(start, all.length - end));
  const middle = shortestScript(a, b) ?? [{ removed: a.join(""), added: b.join("") }];
  return merged([{ same: old.slice(0, start).join("") }, ...middle, { same: old.slice(old.length - end).join("") }]);
}

const tokens = (text) => text.match(TOKEN) ?? [];
const words = (text) => Array.from(segmenter.segment(text), ({ segment }) => segment);

/** `rows[edits][added]` is how far into `a` one gets with so many edits, of which so many are additions. */
function shortestScript(a, b) {
  const rows = [];
  let comparisons = 0;
  for (let edits = 0; edits <= MOST_EDITS && comparisons < MOST_COMPARISONS; edits++) {
    const row = new Int32Array(edits + 1);
    for (let added = 0; added <= edits; added++) {
      const lead = 2 * added - edits;
      let x = edits ? lastEdit(rows[edits - 1], added).x : 0;
      for (; x < a.length && a[x] === b[x + lead]; x++) comparisons++;
      row[added] = x;
      if (x >= a.length && x + lead >= b.length) return traceBack(a, b, [...rows, row], added);
    }
    rows.push(row);
  }
  return null;
}

function lastEdit(previous, added) {
  const isAddition = added === previous.length || (added > 0 && previous[added - 1] > previous[added]);
  return { isAddition, x: isAddition ? previous[added - 1] : previous[added] + 1 };
}

function traceBack(a, b, rows, added) {
  const script = [];
  for (let edits = rows.length - 1; edits > 0; edits--) {
    const { isAddition, x } = lastEdit(rows[edits - 1], added);
    script.push({ same: a.slice(x, rows[edits][added]).join("") });
    script.push(isAddition ? { removed: "", added: b[x + 2 * added - edits - 1] } : { removed: a[x - 1], added: "" });
    if (isAddition) added--;
  }
  return script.reverse();
}

/** Changes with only a space between them read better as one. */
function merged(script) {
  const stretches = [];
  for (const step of script) {
    if (step.same === "") continue;
    const gap = !step.same && stretches.length > 1 && stretches.at(-1).same === " " ? stretches.pop().same : "";
    const last = stretches.at(-1);
    if (step.same || !last || last.same) {
      stretches.push({ ...step });
    } else {
      last.removed += gap + step.removed;
      last.added += gap + step.added;
    }
  }
  return stretches;
}
