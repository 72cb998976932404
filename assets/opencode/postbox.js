// Connects OpenCode to Postbox. Written by `postbox install`, which overwrites changes.

import { spawnSync } from "node:child_process";

const INSTALLATION = { hookCommand: "", dataDirectory: "" };
const HOOK_TIMEOUT_MS = 10_000;

/**
 * @typedef {object} HookAnswer
 * @property {string} [additionalContext] Text for the model.
 * @property {string} [systemMessage] One line for the user.
 */

/** Reports each session's turns to `postbox --hook`. */
class HookClient {
  #workingDirectory;
  /** @type {Map<string, { prompt_id: string, stop_hook_active: boolean }>} By session id. */
  #turns = new Map();

  /** @param {string} workingDirectory */
  constructor(workingDirectory) {
    this.#workingDirectory = workingDirectory;
  }

  /**
   * @param {string} sessionId
   * @param {string} promptId
   */
  startTurn(sessionId, promptId) {
    if (!this.#turns.has(sessionId)) {
      // Only a resumed session can already hold a name.
      this.#runHook("SessionStart", sessionId, { source: "resume" });
    }
    this.#turns.set(sessionId, { prompt_id: promptId, stop_hook_active: false });
    return this.#runHook("UserPromptSubmit", sessionId);
  }

  /** @param {string} sessionId */
  finishTool(sessionId) {
    return this.#runHook("PostToolUse", sessionId);
  }

  /** @param {string} sessionId */
  reportPermissionPrompt(sessionId) {
    if (this.#turns.has(sessionId)) this.#runHook("PermissionRequest", sessionId);
  }

  /**
   * If the answer has `additionalContext`, the caller must continue the turn with it.
   * @param {string} sessionId
   */
  stopTurn(sessionId) {
    const answer = this.#runHook("Stop", sessionId);
    const turn = this.#turns.get(sessionId);
    if (turn) turn.stop_hook_active = answer.additionalContext !== undefined;
    return answer;
  }

  endSessions() {
    for (const sessionId of this.#turns.keys()) this.#runHook("SessionEnd", sessionId);
    this.#turns.clear();
  }

  /**
   * Synchronous, so that events keep their order and finish before OpenCode exits. Never throws,
   * since that would fail the user's prompt; unconfirmed letters are offered again.
   * @param {string} eventName
   * @param {string} sessionId
   * @param {Record<string, string>} [fields]
   * @returns {HookAnswer}
   */
  #runHook(eventName, sessionId, fields) {
    const input = JSON.stringify({
      hook_event_name: eventName,
      session_id: sessionId,
      cwd: this.#workingDirectory,
      ...this.#turns.get(sessionId),
      ...fields,
    });
    try {
      const { stdout } = spawnSync("/bin/sh", ["-c", INSTALLATION.hookCommand], {
        input,
        encoding: "utf8",
        timeout: HOOK_TIMEOUT_MS,
      });
      return stdout ? JSON.parse(stdout) : {};
    } catch {
      return {};
    }
  }
}

/**
 * The entry point for OpenCode 2.
 * @type {import("@opencode/plugin").Plugin.Plugin["setup"]}
 */
async function setup({ location, permission, session, shell, tool }) {
  const hooks = new HookClient(location.directory);

  /**
   * @param {string} sessionID
   * @param {HookAnswer} answer
   * @param {boolean} resume Whether the message may start model work.
   */
  async function addContext(sessionID, { additionalContext: text, systemMessage }, resume) {
    if (text) await session.synthetic({ sessionID, text, description: systemMessage, resume });
  }

  await shell.hook("create.before", ({ env }) => {
    env.POSTBOX_HOME = INSTALLATION.dataDirectory;
  });
  await session.hook("prompt", ({ sessionID, messageID }) =>
    addContext(sessionID, hooks.startTurn(sessionID, messageID), false),
  );
  await tool.hook("execute.after", ({ sessionID }) =>
    addContext(sessionID, hooks.finishTool(sessionID), true),
  );
  await permission.hook("evaluate", ({ sessionID, effect }) => {
    if (effect === "ask") hooks.reportPermissionPrompt(sessionID);
  });
  // It does not run after a failure or an interruption, so those confirm nothing.
  await session.hook("experimental.idle", ({ sessionID }) =>
    addContext(sessionID, hooks.stopTurn(sessionID), true),
  );
  return () => hooks.endSessions();
}

/**
 * The entry point for OpenCode 1.
 * @type {import("@opencode-ai/plugin").Plugin}
 */
async function server({ client, directory }) {
  const hooks = new HookClient(directory);
  /** @type {Set<string | undefined>} Sessions whose model has responded to the last message. */
  const respondedSessions = new Set();
  /** @type {Set<string>} Sessions whose next message is this plugin's continuation. */
  const continuedSessions = new Set();

  /** @param {string} sessionId */
  async function stopTurn(sessionId) {
    const text = hooks.stopTurn(sessionId).additionalContext;
    if (!text) return;
    continuedSessions.add(sessionId);
    const { data: messages } = await client.session.messages({ path: { id: sessionId } });
    const prompt = messages?.map(({ info }) => info).findLast((info) => info.role === "user");
    // Without `agent`, the default agent would run, which may have more permissions.
    await client.session.promptAsync({
      path: { id: sessionId },
      body: {
        agent: prompt?.agent,
        model: prompt?.model,
        parts: [{ type: "text", text, synthetic: true }],
      },
    });
  }

  return {
    "shell.env": async ({ sessionID }, { env }) => {
      env.POSTBOX_HOME = INSTALLATION.dataDirectory;
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID;
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      respondedSessions.delete(sessionID);
      if (continuedSessions.delete(sessionID)) return;
      const text = hooks.startTurn(sessionID, message.id).additionalContext;
      if (!text) return;
      // Parts are sorted by id.
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}_postbox`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    "tool.execute.after": async ({ sessionID }, result) => {
      // An MCP tool's result has no `output` to append to.
      if (typeof result?.output !== "string") return;
      const text = hooks.finishTool(sessionID).additionalContext;
      if (text) result.output += `\n\n${text}`;
    },
    event: async ({ event }) => {
      if (event.type === "message.part.updated" && event.properties.part.type === "step-finish") {
        respondedSessions.add(event.properties.part.sessionID);
      } else if (event.type === "session.error") {
        respondedSessions.delete(event.properties.sessionID);
      } else if (event.type === "session.idle") {
        const { sessionID } = event.properties;
        if (respondedSessions.delete(sessionID)) await stopTurn(sessionID);
      }
    },
    dispose: async () => hooks.endSessions(),
  };
}

export default { id: "postbox", setup, server };
