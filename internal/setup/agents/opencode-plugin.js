// tkg's plugin for OpenCode 1.x and 2.x. `tkg install-hook` writes, replaces and removes this file whole.
// It only carries events to `tkg hook` and applies the replies: every decision is made there.
import { execFile } from "node:child_process";
import { resolve } from "node:path";

/** @type {{program: string, mcp: boolean}} */
const settings = {"program":"tkg","mcp":false};

const timeoutMs = 10_000;
const maxPendingNotes = 256;
const maxAncestors = 8;
const editTools = ["edit", "multiedit", "write", "patch", "apply_patch"];

/**
 * @typedef {{command?: unknown, workdir?: unknown, filePath?: unknown, path?: unknown, patchText?: unknown}} Input
 * @typedef {{block?: string, command?: string, context?: string}} Reply
 * @typedef {object} HookEvent
 * @property {"tool.execute.before" | "tool.execute.after" | "chat.message" | "session.start"} event
 * @property {string} session_id
 * @property {string} [agent_id]
 * @property {string} cwd
 * @property {string} [tool]
 * @property {Input} [args]
 * @property {string} [output]
 * @property {{exit: unknown}} [metadata]
 * @property {string} [prompt]
 * @property {"startup"} [source]
 * @typedef {{tool: string, session: string, id: string, input: unknown}} Call
 */

/**
 * A tkg that is missing, slow or broken has no opinion: an exception here would block the command.
 * @param {HookEvent} event
 * @returns {Promise<Reply>}
 */
async function send(event) {
  try {
    /** @type {string} */
    const stdout = await new Promise((done) => {
      const child = execFile(
        settings.program,
        ["hook", "--agent", "opencode"],
        { timeout: timeoutMs, killSignal: "SIGKILL", maxBuffer: 64 << 20 },
        (_error, stdout) => done(stdout),
      );
      child.stdin?.on("error", () => {}).end(JSON.stringify(event));
    });
    return JSON.parse(stdout) ?? {};
  } catch {
    return {};
  }
}

/**
 * @param {Call} call
 * @returns {Input | undefined} the arguments of a command or an edit, and nothing for any other tool
 */
function inputOf({ tool, input }) {
  const isWatched = tool === "bash" || tool === "shell" || editTools.includes(tool);
  return isWatched && typeof input === "object" && input !== null ? input : undefined;
}

/**
 * The steps that both plugin APIs share.
 * @param {string} directory where OpenCode runs commands
 * @param {(session: string) => Promise<string | undefined>} parentOf a subagent's session has a parent
 */
function bridge(directory, parentOf) {
  /** @type {Map<string, string>} OpenCode takes a note only with a tool's result. */
  const notes = new Map();
  /** @type {Map<string, Promise<{session_id: string, agent_id?: string}>>} */
  const conversations = new Map();

  /**
   * A subagent works in its parent's conversation. tkg is told when it first sees one that is not a subagent's.
   * @param {string} session
   */
  async function start(session) {
    let root = session;
    for (let depth = 0; depth < maxAncestors; depth++) {
      const parent = await parentOf(root).catch(() => undefined);
      if (!parent) break;
      root = parent;
    }
    if (root !== session) return { session_id: root, agent_id: session };
    const reply = await send({ event: "session.start", session_id: session, cwd: directory, source: "startup" });
    if (reply.context) notes.set(session, reply.context);
    return { session_id: session };
  }

  /** @param {string} session */
  function conversationOf(session) {
    const conversation = conversations.get(session) ?? start(session);
    conversations.set(session, conversation);
    return conversation;
  }

  /**
   * @param {Call} call
   * @param {Input} input
   */
  const describe = async ({ tool, session }, { command, workdir, filePath, path, patchText }) => ({
    ...(await conversationOf(session)),
    cwd: resolve(directory, typeof workdir === "string" ? workdir : ""),
    tool,
    args: { command, filePath, path, patchText },
  });

  /** @param {string} key */
  function take(key) {
    const note = notes.get(key);
    notes.delete(key);
    return note;
  }

  return {
    /**
     * Rewrites the input in place, or throws to block the command.
     * @param {Call} call
     */
    async before(call) {
      const input = inputOf(call);
      if (!input) return;
      const reply = await send({ event: "tool.execute.before", ...(await describe(call, input)) });
      if (reply.block) throw new Error(reply.block);
      if (reply.command) input.command = reply.command;
      if (reply.context) notes.set(`${call.session} ${call.id}`, reply.context);
      // A command that the user refuses has no result, so its note is never collected.
      for (const key of notes.keys()) {
        if (notes.size <= maxPendingNotes) break;
        notes.delete(key);
      }
    },

    /**
     * @param {Call} call
     * @param {unknown} exit not a number after a timeout or an abort
     * @param {unknown} output
     * @returns {Promise<string>} what to add to the result that the model reads
     */
    async after(call, exit, output) {
      const input = inputOf(call);
      if (!input) return "";
      const reply = await send({
        event: "tool.execute.after",
        ...(await describe(call, input)),
        metadata: { exit },
        output: typeof output === "string" ? output : "",
      });
      return [take(call.session), take(`${call.session} ${call.id}`), reply.context].filter(Boolean).join("\n");
    },

    /**
     * @param {string} session
     * @param {string} prompt
     */
    async prompt(session, prompt) {
      const conversation = await conversationOf(session);
      if (prompt) await send({ event: "chat.message", ...conversation, cwd: directory, prompt });
    },
  };
}

/** @type {import("@opencode-ai/plugin").Plugin} */
async function server({ directory, client }) {
  const tkg = bridge(directory, async (id) => (await client.session.get({ path: { id } })).data?.parentID);
  return {
    async config(config) {
      if (settings.mcp) (config.mcp ??= {}).tkg ??= { type: "local", command: [settings.program, "mcp"] };
    },
    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      await tkg.before({ tool, session: sessionID, id: callID, input: args });
    },
    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      const call = { tool, session: sessionID, id: callID, input: args };
      const note = await tkg.after(call, result?.metadata?.exit, result?.output);
      if (note) result.output += `\n\n${note}`;
    },
    async "chat.message"({ sessionID }, { parts }) {
      const typed = parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : []));
      await tkg.prompt(sessionID, typed.join("\n"));
    },
  };
}

/** @type {import("@opencode/plugin").Plugin.Plugin["setup"]} */
async function setup(context) {
  const parentOf = async (/** @type {string} */ sessionID) => (await context.session.get({ sessionID })).parentID;
  const tkg = bridge(context.location.directory, parentOf);
  await context.tool.hook("execute.before", async ({ tool, sessionID, id, input }) => {
    await tkg.before({ tool, session: sessionID, id, input });
  });
  await context.tool.hook("execute.after", async (event) => {
    if (event.status !== "completed") return;
    const { output, metadata, content } = event.result;
    const call = { tool: event.tool, session: event.sessionID, id: event.id, input: event.input };
    const note = await tkg.after(call, output?.exit ?? metadata?.exit, output?.output);
    // With no content the model reads the output, which a note must not displace.
    if (!note || content === undefined) return;
    event.result = {
      ...event.result,
      content: typeof content === "string" ? `${content}\n\n${note}` : [...content, { type: "text", text: note }],
    };
  });
  await context.session.hook("prompt", async ({ sessionID, prompt }) => {
    await tkg.prompt(sessionID, prompt.text);
  });
  if (settings.mcp) {
    await context.mcp.transform((servers) => {
      if (!servers.get("tkg")) servers.set("tkg", { type: "local", command: [settings.program, "mcp"] });
    });
  }
}

/** @satisfies {import("@opencode-ai/plugin").PluginModule & import("@opencode/plugin").Plugin.Plugin} */
const plugin = { id: "tkg", server, setup };

export default plugin;
