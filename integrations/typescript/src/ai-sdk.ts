// Middleware for the Vercel AI SDK. A memory that is away or slow never fails a call.

import type { LanguageModelMiddleware } from "ai";

import { Notegrove } from "./index.js";

export interface MiddlewareOptions {
  client?: Notegrove;
  /** The conversation. Without it, calls that begin with the same turn are one, so send the whole history. */
  session?: string;
  maxTokens?: number;
  recallMs?: number;
  /** The default is `console.warn`. */
  onError?: (error: unknown) => void;
}

type Params = Parameters<NonNullable<LanguageModelMiddleware["transformParams"]>>[0]["params"];
type Part = { type: string; text?: string };
type Turn = { role: string; content: string };

const STORE_MS = 10_000;
const QUERY_CHARACTERS = 2000;
// Each write sends this many of the latest turns, so one that failed is made up for by the next.
const RESENT_TURNS = 200;
const RECALLED = /^<recalled-memories>\n[^]*\n<\/recalled-memories>$/;

/** `providerOptions: { notegrove: { namespace, session } }` chooses those for one call. */
export function notegroveMiddleware(options: MiddlewareOptions = {}): LanguageModelMiddleware {
  const { client = new Notegrove(), maxTokens = 900, recallMs = 2000, onError = console.warn } = options;

  function conversation(params: Params) {
    const chosen = (params.providerOptions?.notegrove ?? {}) as { namespace?: string; session?: string };
    const turns = params.prompt.flatMap(({ role, content }) =>
      role === "user" || role === "assistant" ? turnOf(role, content as Part[]) : [],
    );
    const session = chosen.session ?? options.session;
    return { memory: "namespace" in chosen ? client.inNamespace(chosen.namespace ?? "") : client, session, turns };
  }

  async function recall(params: Params): Promise<string> {
    const { memory, session, turns } = conversation(params);
    const prompt = turns.findLast(({ role }) => role === "user")?.content;
    if (!prompt) return "";
    // A prompt is stored only with the first reply to it.
    const stored = turns.length - Number(params.prompt.at(-1)?.role === "user");
    const further = { max_tokens: maxTokens, in_sight: session ? { session, turns: stored } : null, track_hits: false };
    return (await memory.context(bothEnds(prompt), { ...further, signal: AbortSignal.timeout(recallMs) })).text;
  }

  async function remember(params: Params, reply: Part[]) {
    const { memory, session, turns } = conversation(params);
    const latest = [...turns, ...turnOf("assistant", reply)].slice(-RESENT_TURNS);
    if (latest.length) await memory.addMessages(latest, { session, signal: AbortSignal.timeout(STORE_MS) });
  }

  return {
    specificationVersion: "v3",

    async transformParams({ params }) {
      const text = await recall(params).catch((error) => void onError(error));
      if (!text) return params;
      // In the prompt's own message, since a system prompt that changes cannot be cached.
      const last = params.prompt.findLast(({ role }) => role === "user");
      const prompt = params.prompt.map((message) =>
        message === last && message.role === "user"
          ? { ...message, content: [{ type: "text" as const, text }, ...message.content] }
          : message,
      );
      return { ...params, prompt };
    },

    async wrapGenerate({ doGenerate, params }) {
      const result = await doGenerate();
      await remember(params, result.content).catch(onError);
      return result;
    },

    async wrapStream({ doStream, params }) {
      const result = await doStream();
      const reply = new Map<string, string>();
      let saving: Promise<void> | undefined;
      const parts = () => [...reply.values()].map((text) => ({ type: "text", text }));
      const save = () => (saving ??= remember(params, parts()).catch(onError));
      const reader = result.stream.getReader();
      // A stream that breaks or is cancelled keeps what was said up to there.
      const stream: typeof result.stream = new ReadableStream({
        async pull(controller) {
          const { done, value } = await reader.read().catch(async (error) => {
            await save();
            throw error;
          });
          if (done || value.type === "finish") await save();
          if (done) return controller.close();
          if (value.type === "text-delta") reply.set(value.id, (reply.get(value.id) ?? "") + value.delta);
          controller.enqueue(value);
        },
        cancel: (reason) => reader.cancel(reason).then(save),
      });
      return { ...result, stream };
    },
  };
}

function turnOf(role: string, parts: Part[]): Turn[] {
  const texts = parts.map(({ type, text = "" }) => (type === "text" && !RECALLED.test(text) ? text.trim() : ""));
  const content = wellFormed(texts.filter(Boolean).join("\n\n"));
  return content ? [{ role, content }] : [];
}

/** What is asked stands before or after what was pasted. */
function bothEnds(text: string): string {
  const half = QUERY_CHARACTERS / 2;
  return text.length > QUERY_CHARACTERS ? wellFormed(`${text.slice(0, half - 1)}\n${text.slice(-half)}`) : text;
}

// Half an emoji, left where a text was cut, would have the whole request refused.
const wellFormed = (text: string) => text.replace(/\p{Surrogate}/gu, "\ufffd");
