// Which of the host's messages are new, and how they are packed.

import { createHash } from "node:crypto";

const ROLES = ["user", "assistant"];
const BATCH_MESSAGES = 50;
const BATCH_CHARACTERS = 500_000;
const REMEMBERED_SESSIONS = 1000;

/** The host hands over the whole conversation after each turn. This remembers how far each was taken. */
export class Marks {
  #marks = new Map();

  /** What was answered before this process first saw the session is left to sync. */
  begin(session, history) {
    if (!this.#marks.has(session)) this.advance(session, history);
  }

  unseen(session, messages) {
    const mark = this.#marks.get(session);
    return mark ? messages.slice(messages.findLastIndex((each) => fingerprint(each) === mark) + 1) : messages;
  }

  // The host rewrites user messages between turns, so only a reply makes a mark.
  advance(session, messages) {
    const mark = fingerprint(messages.findLast(fingerprint)) ?? this.#marks.get(session);
    remember(this.#marks, session, mark);
  }
}

/**
 * The user's messages as the transcript has them. The copy that a run sees has a later timestamp,
 * so sync would take it for another message.
 */
export class Written {
  #byChat = new Map();

  add(chat, message) {
    if (message?.role === "user") remember(this.#byChat, chat, [...(this.#byChat.get(chat) ?? []), slim(message)]);
  }

  /** On a host that does not report what it writes, the run's copies are all there is. */
  replaceIn(chat, messages) {
    const written = this.#byChat.get(chat);
    if (!written) return messages;
    const replies = messages.filter((message) => message?.role === "assistant");
    return [...written, ...replies].sort((a, b) => a.timestamp - b.timestamp);
  }

  clear(chat) {
    if (this.#byChat.has(chat)) this.#byChat.set(chat, []);
  }
}

function remember(recent, key, value) {
  recent.delete(key);
  recent.set(key, value);
  if (recent.size > REMEMBERED_SESSIONS) recent.delete(recent.keys().next().value);
}

export function* batches(messages) {
  let batch = [];
  let size = 0;
  for (const message of messages.filter((each) => ROLES.includes(each?.role)).map(slim)) {
    const length = JSON.stringify(message).length;
    if (batch.length === BATCH_MESSAGES || (batch.length && size + length > BATCH_CHARACTERS)) {
      yield batch;
      [batch, size] = [[], 0];
    }
    batch.push(message);
    size += length;
  }
  if (batch.length) yield batch;
}

/** Only what was said: no images, reasoning or tool calls. */
function slim({ role, content, timestamp }) {
  const said = Array.isArray(content) ? content.filter((block) => block?.type === "text") : content;
  return { role, content: said, timestamp };
}

function fingerprint(message) {
  if (message?.role !== "assistant" || !message.timestamp) return undefined;
  const said = JSON.stringify([message.timestamp, slim(message).content]);
  return createHash("sha256").update(said).digest("hex");
}
