// Connects OpenClaw's tools and hooks to a notegrove service.

import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { Memory } from "./memory.js";

const own = (name) => readFileSync(new URL(name, import.meta.url), "utf8");
const TOOLS = JSON.parse(own("./tools.json")).tools;
const INSTRUCTIONS = own("./instructions.md").trim();
const RETRY_MS = 15_000;
const HOOK_MS = 1000;
const DEFAULTS = {
  url: "http://127.0.0.1:8765",
  spoolDir: join(homedir(), ".openclaw", "notegrove", "spool"),
  autoCapture: true,
  autoRecall: true,
  recallMaxTokens: 900,
  recallTimeoutMs: 1500,
  instructions: true,
};

// The host calls register several times, and all of those must share one queue.
const memories = new Map();

function memoryFor(api) {
  const config = { ...DEFAULTS, ...api.pluginConfig };
  const key = JSON.stringify(config);
  if (!memories.has(key)) memories.set(key, new Memory(config, api.logger));
  memories.get(key).timeZone = api.config?.agents?.defaults?.userTimezone;
  return memories.get(key);
}

function registerTools(api, memory) {
  for (const { name, description, parameters } of TOOLS) {
    const forChat = (context) => ({
      name,
      label: name,
      description,
      parameters,
      // Otherwise the host hides the tool behind its tool search, and prompts that name it fail.
      catalogMode: "direct-only",
      async execute(_callId, args, signal) {
        const reply = await memory.callTool(name, args ?? {}, context ?? {}, signal);
        return { content: [{ type: "text", text: JSON.stringify(reply) }], details: reply };
      },
    });
    api.registerTool(forChat, { name });
  }
}

function registerHooks(api, memory) {
  const deliverSoon = () => Promise.race([memory.deliver(), sleep(HOOK_MS, undefined, { ref: false })]);

  api.on("before_prompt_build", async (event, context) => {
    const history = event.messages ?? [];
    memory.beginTurn(history, context);
    const recalled = await memory.recall(event.currentUserMessage ?? event.prompt ?? "", history, context);
    const system = [memory.config.instructions && INSTRUCTIONS, memory.takeNotice()].filter(Boolean);
    return { prependContext: recalled || undefined, appendSystemContext: system.join("\n\n") || undefined };
  });
  // Last of all plugins, because another may redact the message.
  api.on("before_message_write", (event, context) => memory.noteWritten(event.message, context), { priority: -1000 });
  api.on("agent_end", async (event, context) => {
    memory.capture(event.messages ?? [], context);
    await deliverSoon();
  });
  api.on("session_end", async (event, context) => {
    // The conversation goes on after these.
    if (["shutdown", "restart"].includes(event.reason)) return;
    memory.endSession({ ...event, ...context });
    await deliverSoon();
  });
}

function registerRetries(api, memory) {
  let timer;
  api.registerService({
    id: "notegrove-spool",
    start() {
      timer ??= setInterval(() => memory.deliver(), RETRY_MS).unref();
      memory.deliver();
    },
    stop() {
      clearInterval(timer);
      timer = undefined;
    },
  });
}

export default {
  id: "notegrove",
  name: "notegrove",
  kind: "memory",
  register(api) {
    const memory = memoryFor(api);
    registerTools(api, memory);
    registerHooks(api, memory);
    registerRetries(api, memory);
  },
};
