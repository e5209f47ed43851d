// tkg's plugin for OpenCode 1.x and 2.x. `tkg install-hook` writes, replaces and removes this file whole.
// It only carries events to `tkg hook` and applies the replies: every decision is made there.
import { execFile } from "node:child_process";
import { resolve } from "node:path";

/** @type {{program: string, mcp: boolean}} */
const settings = {"program":"tkg","mcp":false};

const timeoutMs = 10_000;
const maxPendingNotes = 256;

/**
 * @typedef {{command: string, workdir?: unknown}} ShellInput
 * @typedef {{block?: string, command?: string, context?: string}} Reply
 * @typedef {object} HookEvent
 * @property {"tool.execute.before" | "tool.execute.after" | "chat.message"} event
 * @property {string} session_id
 * @property {string} cwd
 * @property {"bash"} [tool]
 * @property {{command: string}} [args]
 * @property {string} [output]
 * @property {{exit: number}} [metadata]
 * @property {string} [prompt]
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
 * @param {unknown} input
 * @returns {input is ShellInput}
 */
function isShellInput(input) {
  return typeof input === "object" && input !== null && "command" in input && typeof input.command === "string";
}

/**
 * The steps that both plugin APIs share.
 * @param {string} directory where OpenCode runs commands
 */
function bridge(directory) {
  /** @type {Map<string, string>} OpenCode takes a note on a command only with its result. */
  const notes = new Map();

  /**
   * @param {string} session
   * @param {ShellInput} input
   */
  const describe = (session, input) => ({
    session_id: session,
    cwd: resolve(directory, typeof input.workdir === "string" ? input.workdir : ""),
    tool: /** @type {const} */ ("bash"),
    args: { command: input.command },
  });

  return {
    /**
     * Rewrites the input in place, or throws to block the command.
     * @param {string} session
     * @param {string} call
     * @param {unknown} input
     */
    async before(session, call, input) {
      if (!isShellInput(input)) return;
      const reply = await send({ event: "tool.execute.before", ...describe(session, input) });
      if (reply.block) throw new Error(reply.block);
      if (reply.command) input.command = reply.command;
      if (reply.context) notes.set(`${session} ${call}`, reply.context);
      // A command that the user refuses has no result, so its note is never collected.
      for (const key of notes.keys()) {
        if (notes.size <= maxPendingNotes) break;
        notes.delete(key);
      }
    },

    /**
     * @param {string} session
     * @param {string} call
     * @param {unknown} input
     * @param {unknown} exit not a number after a timeout or an abort
     * @param {unknown} output
     * @returns {Promise<string>} what to add to the result that the model reads
     */
    async after(session, call, input, exit, output) {
      const note = notes.get(`${session} ${call}`);
      notes.delete(`${session} ${call}`);
      if (!isShellInput(input) || typeof exit !== "number") return note ?? "";
      const reply = await send({
        event: "tool.execute.after",
        ...describe(session, input),
        metadata: { exit },
        output: exit !== 0 && typeof output === "string" ? output : "",
      });
      return [note, reply.context].filter(Boolean).join("\n");
    },

    /**
     * @param {string} session
     * @param {string} prompt
     * @param {() => Promise<string | undefined>} parent a subagent's session has one, and a model wrote its prompt
     */
    async prompt(session, prompt, parent) {
      if (!prompt || (await parent().catch(() => undefined))) return;
      await send({ event: "chat.message", session_id: session, cwd: directory, prompt });
    },
  };
}

/** @type {import("@opencode-ai/plugin").Plugin} */
async function server({ directory, client }) {
  const tkg = bridge(directory);
  return {
    async config(config) {
      if (settings.mcp) (config.mcp ??= {}).tkg ??= { type: "local", command: [settings.program, "mcp"] };
    },
    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      if (tool === "bash") await tkg.before(sessionID, callID, args);
    },
    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      if (tool !== "bash") return;
      const note = await tkg.after(sessionID, callID, args, result.metadata?.exit, result.output);
      if (note) result.output += `\n\n${note}`;
    },
    async "chat.message"({ sessionID }, { parts }) {
      const typed = parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : []));
      const parent = async () => (await client.session.get({ path: { id: sessionID } })).data?.parentID;
      await tkg.prompt(sessionID, typed.join("\n"), parent);
    },
  };
}

/** @type {import("@opencode/plugin").Plugin.Plugin["setup"]} */
async function setup(context) {
  const tkg = bridge(context.location.directory);
  await context.tool.hook("execute.before", async (event) => {
    if (event.tool === "shell") await tkg.before(event.sessionID, event.id, event.input);
  });
  await context.tool.hook("execute.after", async (event) => {
    if (event.tool !== "shell" || event.status !== "completed") return;
    const { output, metadata, content } = event.result;
    const note = await tkg.after(event.sessionID, event.id, event.input, output?.exit ?? metadata?.exit, output?.output);
    // With no content the model reads the output, which a note must not displace.
    if (!note || content === undefined) return;
    event.result = {
      ...event.result,
      content: typeof content === "string" ? `${content}\n\n${note}` : [...content, { type: "text", text: note }],
    };
  });
  await context.session.hook("prompt", async ({ sessionID, prompt }) => {
    await tkg.prompt(sessionID, prompt.text, async () => (await context.session.get({ sessionID })).parentID);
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
