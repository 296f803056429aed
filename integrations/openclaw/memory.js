// What the hooks and tools do. A failure here never stops the agent.

import { batches, Marks, Written } from "./messages.js";
import { Service } from "./service.js";
import { Spool } from "./spool.js";

const INCOGNITO = /^agent:[^:]+:[^:]+:incognito-/i;
const DELIVERY_MS = 120_000;
const TOOL_MS = 600_000;
const QUERY_CHARACTERS = 2000;
const REFUSALS = [400, 413, 422];
const ATTEMPTS_AFTER_A_FAULT = 5;

const isIncognito = (context) => INCOGNITO.test(context.sessionKey?.trim() ?? "");
const chatOf = (context) => ({ agent_id: context.agentId, session_key: context.sessionKey });

export class Memory {
  #marks = new Marks();
  #written = new Written();
  #faults = new Map();
  #delivery = null;
  #outage = null;

  constructor(config, logger) {
    this.config = config;
    this.logger = logger;
    this.service = new Service(config.url, config.apiKey);
    this.spool = new Spool(config.spoolDir);
  }

  beginTurn(history, context) {
    if (this.#captures(context)) this.#marks.begin(context.sessionId, history);
  }

  noteWritten(message, context) {
    if (this.config.autoCapture && context.sessionKey && !isIncognito(context)) {
      this.#written.add(context.sessionKey, message);
    }
  }

  capture(messages, context) {
    if (!this.#captures(context)) return;
    const unseen = this.#marks.unseen(context.sessionId, messages);
    for (const batch of batches(this.#written.replaceIn(context.sessionKey, unseen))) {
      this.spool.add({ ...chatOf(context), session_id: context.sessionId, time_zone: this.timeZone, messages: batch });
    }
    this.#written.clear(context.sessionKey);
    this.#marks.advance(context.sessionId, messages);
  }

  endSession(context) {
    this.capture([], context);
    if (this.#captures(context)) this.spool.add({ ...chatOf(context), session_id: context.sessionId });
  }

  /** Sends what waits, in order, and stops at the first thing that must be tried again. */
  deliver() {
    this.#delivery ??= this.#deliverAll()
      .catch((error) => this.#noteOutage(error))
      .finally(() => (this.#delivery = null));
    return this.#delivery;
  }

  async recall(prompt, history, context) {
    const query = prompt.trim().slice(-QUERY_CHARACTERS);
    if (!this.config.autoRecall || !query) return "";
    const signal = AbortSignal.timeout(this.config.recallTimeoutMs);
    try {
      const namespace = await this.service.namespace(chatOf(context), signal);
      const ask = ([share, filters]) => {
        const max_tokens = Math.floor(share * this.config.recallMaxTokens);
        return this.service.post("/v1/context", { namespace, query, max_tokens, filters, track_hits: false }, signal);
      };
      const replies = await Promise.all(outOfSight(history, context.sessionId).map(ask));
      if (replies.some((reply) => typeof reply.text !== "string")) throw this.service.stranger();
      if (!this.spool.waiting().length) this.#outage = null;
      return replies.map((reply) => reply.text).filter(Boolean).join("\n");
    } catch (error) {
      if (error.timedOut || REFUSALS.includes(error.status)) this.logger.info(`No recall: ${error.message}`);
      else this.#noteOutage(error);
      return "";
    }
  }

  /** Once for each outage. The cause goes only to the log, because a group may read the reply. */
  takeNotice() {
    if (!this.#outage || this.#outage.told) return "";
    this.#outage.told = true;
    return (
      "Long-term memory (notegrove) is unavailable. Tell the user so in one sentence, in their language, " +
      "and that `notegrove openclaw status` says why. Then carry on."
    );
  }

  async callTool(name, args, context, cancelled) {
    const incognito = isIncognito(context);
    if (incognito && name === "store_event") {
      return { success: false, error: "Nothing is stored from an incognito session." };
    }
    const signal = AbortSignal.any([AbortSignal.timeout(TOOL_MS), cancelled].filter(Boolean));
    try {
      const query = new URLSearchParams({ namespace: await this.service.namespace(chatOf(context), signal) });
      if (context.sessionId && !incognito) query.set("session", context.sessionId);
      const body = incognito && name === "search_memory" ? { ...args, track_hits: false } : args;
      return await this.service.post(`/v1/tools/${name}?${query}`, body, signal);
    } catch (error) {
      const advice = error.status ? "" : ". Carry on without it; `notegrove serve` starts the service.";
      return { success: false, error: error.message + advice };
    }
  }

  #captures(context) {
    return this.config.autoCapture && Boolean(context.sessionId) && !isIncognito(context);
  }

  async #deliverAll() {
    for (let names; (names = this.spool.waiting()).length; ) {
      for (const name of names) {
        try {
          await this.#send(this.spool.read(name));
          this.spool.remove(name);
          this.#outage = null;
        } catch (error) {
          if (!this.#isHopeless(name, error)) throw error;
          this.spool.setAside(name);
          this.logger.warn(`notegrove could not store ${name}, which is kept in ${this.spool.folder}`);
        }
        this.#faults.delete(name);
      }
    }
  }

  async #send(item) {
    if (!item) return;
    const signal = AbortSignal.timeout(DELIVERY_MS);
    if (item.messages) {
      const { namespace, problems, masked_secrets } = await this.service.post("/v1/openclaw/capture", item, signal);
      if (!namespace) throw this.service.stranger();
      if (masked_secrets) this.logger.info(`notegrove masked ${masked_secrets} secrets`);
      if (problems?.length) this.logger.warn(`notegrove refused messages: ${problems.join("; ")}`);
      return;
    }
    const namespace = await this.service.namespace(item, signal);
    await this.service.post("/v1/sessions/end", { namespace, session: item.session_id }, signal).catch((error) => {
      // A slow extraction must not hold up messages. The service also extracts when a session goes idle.
      if (!error.timedOut) throw error;
    });
  }

  /** One delivery that can never succeed must not hold up the rest. */
  #isHopeless(name, error) {
    if (error instanceof SyntaxError || REFUSALS.includes(error.status)) return true;
    if (![500, 502].includes(error.status)) return false;
    this.#faults.set(name, (this.#faults.get(name) ?? 0) + 1);
    return this.#faults.get(name) >= ATTEMPTS_AFTER_A_FAULT;
  }

  #noteOutage(error) {
    if (this.#outage) return;
    this.#outage = { told: false };
    this.logger.warn(`${error.message}. Messages wait in ${this.spool.folder}.`);
  }
}

/**
 * Shares of the budget, with filters for what the model cannot see: other sessions, and this one's past.
 * A session keeps its id through resets and compactions, so leaving out all of it would hide most of a main chat.
 */
function outOfSight(history, session) {
  const times = history.map((message) => message?.timestamp).filter(Number.isFinite);
  if (!session || !times.length) return [[1, {}]];
  const until = new Date(times.reduce((a, b) => Math.min(a, b)) - 1).toISOString();
  return [
    [1 / 2, { exclude_session: session }],
    [1 / 2, { session, until }],
  ];
}
