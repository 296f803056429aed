// The plugin, under a stand-in host and against a scripted service.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

const CHAT = { agentId: "main", sessionKey: "agent:main:main", sessionId: "s1" };
const INCOGNITO = { ...CHAT, sessionKey: "agent:main:dashboard:incognito-7" };
const RECALLED = "<recalled-memories>\ntea\n</recalled-memories>";
const refusal = (status) => [status, { error: { code: "no", message: "not this" } }];
const turn = (n) => [
  { role: "user", content: `question ${n}`, timestamp: 1000 * n },
  { role: "assistant", content: [{ type: "text", text: `answer ${n}` }], timestamp: 1000 * n + 1 },
];

async function scene(t) {
  const service = { requests: [], script: () => undefined, spoolDir: mkdtempSync(join(tmpdir(), "spool-")) };
  const server = createServer(async (request, response) => {
    const { pathname: path, searchParams } = new URL(request.url, "http://127.0.0.1");
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    const seen = { path, body, query: Object.fromEntries(searchParams), key: request.headers.authorization };
    const scripted = service.script(seen);
    if (scripted === "drop") return request.socket.destroy();
    if (scripted === "hang") return;
    if (!scripted) service.requests.push(seen);
    const text = body.filters?.until ? "" : RECALLED;
    const usual = path.startsWith("/v1/tools/") ? { success: true, data: [] } : { namespace: "ours", text };
    const [status, reply] = scripted ?? [200, usual];
    response.writeHead(status).end(JSON.stringify(reply));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => {
    server.close().closeAllConnections();
    rmSync(service.spoolDir, { recursive: true });
  });
  service.url = `http://127.0.0.1:${server.address().port}`;
  service.sent = (end) => service.requests.filter(({ path }) => path.endsWith(end));
  service.captured = () => service.sent("/capture").flatMap(({ body }) => body.messages);
  service.spooled = () => readdirSync(service.spoolDir);
  service.drained = async () => {
    while (service.spooled().some((name) => name.endsWith(".json"))) await sleep(5);
  };
  return service;
}

let starts = 0;

/** Each call is a fresh gateway, which remembers nothing but the spool. */
async function gateway({ url, spoolDir }, config = {}) {
  const { default: plugin } = await import(`../../integrations/openclaw/index.js?${starts++}`);
  const host = { tools: {}, warnings: [] };
  plugin.register({
    pluginConfig: { url, spoolDir, recallTimeoutMs: 60_000, ...config },
    logger: { info() {}, warn: (line) => host.warnings.push(line) },
    on: (name, hook) => (host[name] = hook),
    registerTool: (factory, { name }) => (host.tools[name] = factory),
    registerService: (background) => (host.background = background),
  });
  host.prompt = (messages = [], chat = CHAT) => host.before_prompt_build({ prompt: "Tea?", messages }, chat);
  host.call = async (name, args, chat = CHAT) => (await host.tools[name](chat).execute("call-1", args)).details;
  return host;
}

test("a tool gets its arguments, the chat's namespace and the key", async (t) => {
  const service = await scene(t);
  const host = await gateway(service, { apiKey: "k" });
  assert.deepEqual(await host.call("search_memory", { query: "茶" }), { success: true, data: [] });
  await host.call("diagnostics");
  assert.deepEqual(service.sent("/search_memory"), [
    { path: "/v1/tools/search_memory", body: { query: "茶" }, query: { namespace: "ours", session: "s1" }, key: "Bearer k" },
  ]);
  await host.call("diagnostics", {}, { ...CHAT, sessionKey: "agent:main:irc:group:1" });
  assert.deepEqual(
    service.sent("/namespace").map(({ body }) => body.session_key),
    ["agent:main:main", "agent:main:irc:group:1"],
  );
});

test("only what is new and spoken is sent, in bounded batches", async (t) => {
  const service = await scene(t);
  const host = await gateway(service);
  await host.prompt(turn(1));
  const many = Array.from({ length: 60 }, (_, n) => turn(n + 2)).flat();
  await host.agent_end({ messages: [...turn(1), ...many] }, CHAT);
  const cut = { type: "text", text: "look \ud83d" };
  const pictured = { role: "user", content: [cut, { type: "image", data: "AAAA" }], timestamp: 5 };
  const result = { role: "toolResult", content: "a file's secrets" };
  await host.agent_end({ messages: [...many, pictured, result] }, CHAT);
  await service.drained();
  assert.deepEqual(service.captured(), [...many, { ...pictured, content: [{ ...cut, text: "look \ufffd" }] }]);
  assert.deepEqual(service.sent("/capture").map(({ body }) => body.messages.length), [50, 50, 20, 1]);
});

test("the user's messages are sent as the transcript has them, even one that is queued during a run", async (t) => {
  const service = await scene(t);
  const host = await gateway(service);
  const written = [...turn(1), ...turn(2)];
  const live = written.map((each) => (each.role === "user" ? { ...each, timestamp: each.timestamp + 0.5 } : each));
  for (const message of written.slice(0, 3)) {
    assert.equal(host.before_message_write({ message }, { sessionKey: CHAT.sessionKey }), undefined);
  }
  await host.agent_end({ messages: live.slice(0, 2) }, CHAT);
  await host.agent_end({ messages: live }, CHAT);
  await service.drained();
  assert.deepEqual(service.captured(), written);
});

test("recall asks for what the model cannot see, and counts no hits", async (t) => {
  const service = await scene(t);
  const host = await gateway(service);
  const built = await host.prompt(turn(1));
  assert.equal(built.prependContext, RECALLED);
  assert.match(built.appendSystemContext, /search_memory/);
  await host.prompt();
  const asked = service.sent("/context").map(({ body }) => [body.filters, body.max_tokens, body.track_hits]);
  assert.deepEqual(
    new Set(asked),
    new Set([
      [{ exclude_session: "s1" }, 450, false],
      [{ session: "s1", until: "1970-01-01T00:00:00.999Z" }, 450, false],
      [{}, 900, false],
    ]),
  );
});

test("a slow recall is left out and is no outage", async (t) => {
  const service = await scene(t);
  service.script = () => "hang";
  const host = await gateway(service, { recallTimeoutMs: 20, instructions: false });
  assert.deepEqual(await host.prompt(), { prependContext: undefined, appendSystemContext: undefined });
});

test("recall and capture can be turned off", async (t) => {
  const service = await scene(t);
  const host = await gateway(service, { autoRecall: false, autoCapture: false });
  await host.prompt();
  await host.agent_end({ messages: turn(1) }, CHAT);
  assert.deepEqual([service.requests, service.spooled()], [[], []]);
});

test("an incognito session leaves nothing", async (t) => {
  const service = await scene(t);
  const host = await gateway(service);
  await host.agent_end({ messages: turn(1) }, INCOGNITO);
  await host.session_end({ reason: "reset" }, INCOGNITO);
  assert.equal((await host.call("store_event", { summary: "x" }, INCOGNITO)).success, false);
  assert.deepEqual([service.requests, service.spooled()], [[], []]);
  await host.call("search_memory", { query: "x" }, INCOGNITO);
  const [{ body, query }] = service.sent("/search_memory");
  assert.deepEqual([body.track_hits, query], [false, { namespace: "ours" }]);
});

const OUTAGES = { gone: "drop", starting: refusal(503), locked: refusal(401), "something else": [200, {}] };
for (const [state, outage] of Object.entries(OUTAGES)) {
  test(`when the service is ${state}, the user hears once and a later gateway delivers in order`, async (t) => {
    const service = await scene(t);
    service.script = () => outage;
    const host = await gateway(service);
    const told = async () => /unavailable/.test((await host.prompt()).appendSystemContext);
    assert.equal(await told(), true);
    await host.agent_end({ messages: turn(1) }, CHAT);
    assert.equal(await told(), false);
    await host.agent_end({ messages: [...turn(1), ...turn(2)] }, CHAT);
    await host.session_end({ reason: "reset" }, CHAT);
    assert.equal((await host.call("search_memory", { query: "x" })).success, false);
    assert.equal(host.warnings.length, 1);
    assert.equal(statSync(join(service.spoolDir, service.spooled()[0])).mode & 0o077, 0);

    service.script = () => undefined;
    const later = await gateway(service);
    later.background.start();
    await service.drained();
    later.background.stop();
    assert.deepEqual(service.captured(), [...turn(1), ...turn(2)]);
    assert.deepEqual(service.requests.at(-1).body, { namespace: "ours", session: "s1" });

    assert.equal(await told(), false);
    service.script = () => outage;
    assert.equal(await told(), true);
  });
}

test("a damaged, refused or ever failing delivery is kept, and does not hold up the rest", async (t) => {
  const service = await scene(t);
  const answers = { "question 1": refusal(422), "question 2": refusal(500) };
  service.script = ({ body }) => answers[body.messages[0].content];
  writeFileSync(join(service.spoolDir, "0000000000000001-1.json"), '{"half');
  const host = await gateway(service);
  for (const n of [1, 2, 3]) await host.agent_end({ messages: turn(n) }, CHAT);
  while (!service.captured().length) await host.agent_end({ messages: [] }, CHAT);
  await service.drained();
  assert.deepEqual(service.captured(), turn(3));
  assert.equal(service.spooled().filter((name) => name.endsWith(".refused")).length, 3);
});
