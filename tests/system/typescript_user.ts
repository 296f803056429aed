// A user's program. It prints what it saw, for test_typescript.py to judge.

import { generateText, simulateReadableStream, streamText, wrapLanguageModel } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { Notegrove, NotegroveError } from "notegrove";
import { notegroveMiddleware } from "notegrove/ai-sdk";

const memory = new Notegrove();
const { id } = await memory.add("The ferry leaves at nine.", { tags: ["travel"] });
const found: string = (await memory.search("When is the ferry?", { top_k: 1 })).hits[0].content;
await memory.forget(id!);
const status = await memory.api.GET("/v1/status", { params: { query: { namespace: memory.namespace } } });
// @ts-expect-error: a misspelt field is caught before it runs, too.
const refusal: NotegroveError = await memory.search("ferry", { topK: 1 }).catch((error) => error);

const prompts: string[] = [];
const ending = {
  finishReason: { unified: "stop" as const, raw: "stop" },
  usage: {
    inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 1, text: 1, reasoning: 0 },
  },
};
const scripted = new MockLanguageModelV4({
  async doGenerate({ prompt }) {
    prompts.push(JSON.stringify(prompt));
    return { content: [{ type: "text", text: "Noted." }], warnings: [], ...ending };
  },
  async doStream({ prompt }) {
    prompts.push(JSON.stringify(prompt).replace(/\[current fact\].*?\\n/g, ""));
    const deltas = ["Papaya, ", "you said."].map((delta) => ({ type: "text-delta" as const, id: "1", delta }));
    const [start, end] = [{ type: "text-start" as const, id: "1" }, { type: "text-end" as const, id: "1" }];
    return { stream: simulateReadableStream({ chunks: [start, ...deltas, end, { type: "finish" as const, ...ending }] }) };
  },
});

let warnings = 0;
const remembering = (client: Notegrove) =>
  wrapLanguageModel({ model: scripted, middleware: notegroveMiddleware({ client, recallMs: 60_000, onError: () => ++warnings }) });
const model = remembering(memory);
const prompt = "What does my parrot eat?";
const said = "My parrot is called Quillon, and he only eats papaya.";
await generateText({ model, prompt: said, providerOptions: { notegrove: { session: "a" } } });
await streamText({ model, prompt, providerOptions: { notegrove: { session: "b" } } }).text;
await generateText({ model, prompt, providerOptions: { notegrove: { namespace: `${memory.namespace}-other` } } });
await generateText({ model: remembering(new Notegrove({ url: `${memory.url}/nowhere` })), prompt });

console.log(JSON.stringify({ found, notes: status.data?.notes, refused: [refusal.status, refusal.code], prompts, warnings }));
