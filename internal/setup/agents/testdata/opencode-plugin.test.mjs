// Drives the installed plugin as OpenCode 1.x and 2.x do, against the real tkg. No command is run.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

/** @type {typeof import("../opencode-plugin.js")} */
const { default: plugin } = await import(pathToFileURL(String(process.env.PLUGIN)).href);
const directory = process.cwd();

/**
 * What a test needs of either API.
 * @typedef {object} Host
 * @property {(session: string, command: string, exit: number | null, output?: string) => Promise<{ran: string, shown: string}>} call
 * @property {(session: string, text: string) => Promise<void>} prompt
 * @property {() => Promise<unknown>} server
 */

/**
 * Hands the plugin only the part of a large host type that it uses.
 * @param {object} part
 */
const partial = (part) => /** @type {never} */ (part);

/** @param {string} session */
const parentOf = (session) => (session === "child" ? "parent" : undefined);

/** @returns {Promise<Host>} */
async function version1() {
  const get = async (/** @type {{path: {id: string}}} */ { path }) => ({ data: { parentID: parentOf(path.id) } });
  const hooks = await plugin.server(partial({ directory, client: { session: { get } } }));
  return {
    async call(sessionID, command, exit, output = "") {
      const args = { command };
      const call = { tool: "bash", sessionID, callID: "call" };
      const result = { title: "", output, metadata: { exit } };
      await hooks["tool.execute.before"]?.(call, { args });
      await hooks["tool.execute.after"]?.({ ...call, args }, result);
      return { ran: args.command, shown: result.output };
    },
    async prompt(sessionID, text) {
      const parts = [{ type: "text", text }, { type: "text", text: "use synthetic instead of typed", synthetic: true }];
      await hooks["chat.message"]?.({ sessionID }, partial({ parts }));
    },
    async server() {
      /** @type {import("@opencode-ai/plugin").Config} */
      const config = {};
      await hooks.config?.(config);
      return config.mcp?.tkg;
    },
  };
}

/** @returns {Promise<Host>} */
async function version2() {
  /** @type {Map<string, (event: object) => Promise<void>>} */
  const hooks = new Map();
  /** @type {Map<string, unknown>} */
  const servers = new Map();
  const hook = hooks.set.bind(hooks);
  const get = async (/** @type {{sessionID: string}} */ { sessionID }) => ({ parentID: parentOf(sessionID) });
  const transform = (/** @type {(editor: object) => void} */ edit) => edit(servers);
  await plugin.setup(partial({ location: { directory }, tool: { hook }, session: { hook, get }, mcp: { transform } }));
  return {
    async call(sessionID, command, exit, output = "") {
      const result = { output: { exit, output }, content: [{ type: "text", text: output }] };
      const event = { tool: "shell", sessionID, id: "call", input: { command }, status: "completed", result };
      await hooks.get("execute.before")?.(event);
      await hooks.get("execute.after")?.(event);
      return { ran: event.input.command, shown: event.result.content.map((part) => part.text).join("\n\n") };
    },
    prompt: async (sessionID, text) => hooks.get("prompt")?.({ sessionID, prompt: { text } }),
    server: async () => servers.get("tkg"),
  };
}

for (const [name, start] of Object.entries({ one: version1, two: version2 })) {
  const host = await start();

  test(`${name}: blocks`, () => assert.rejects(host.call("s", "git push --force", 0), /overwrites commits/));

  test(`${name}: lets a conversation delete what its subagent made`, async () => {
    await host.prompt("parent", "go on");
    await host.call("child", "ls", 0);
    writeFileSync(`${name}.db`, "rows");
    await assert.rejects(host.call(`later-${name}`, `rm ${name}.db`, 0), /no copy/);
    await host.call("parent", `rm ${name}.db`, 0);
  });

  test(`${name}: leaves an ordinary command and its result alone`, async () => {
    assert.deepEqual(await host.call("s", "ls '$(x)'", 0, "a"), { ran: "ls '$(x)'", shown: "a" });
  });

  test(`${name}: suggests with the result, or rewrites in place`, async () => {
    const suggested = await host.call("s", "npm install zod", 0, "added");
    assert.equal(suggested.ran, "npm install zod");
    assert.match(suggested.shown, /^added\n\n.*bun add zod/);
    process.env.TERRAPHIM_REWRITE_MODE = "apply";
    const applied = await host.call("s", "npm install zod", 0);
    delete process.env.TERRAPHIM_REWRITE_MODE;
    assert.equal(applied.ran, "bun add zod");
  });

  test(`${name}: learns a fix and tells another conversation`, async () => {
    await host.call("a", `${name} biuld`, 2, `${name}: unknown command biuld`);
    await host.call("a", `${name} build`, 0);
    assert.match((await host.call("b", `${name} biuld`, null)).shown, new RegExp(`"fix":"${name} build"`));
  });

  test(`${name}: records only what a person typed`, async () => {
    await host.prompt("s", `use new-${name} instead of old`);
    await host.prompt("child", "use delegated instead of typed");
    const listed = execFileSync("tkg", ["learn", "correction", "list"], { encoding: "utf8" });
    assert.match(listed, new RegExp(`new-${name}`));
    assert.doesNotMatch(listed, /typed/);
  });

  test(`${name}: registers the MCP server`, async () => {
    assert.deepEqual(await host.server(), { type: "local", command: ["tkg", "mcp"] });
  });

  test(`${name}: has no opinion when tkg is missing`, async () => {
    const path = process.env.PATH;
    process.env.PATH = directory;
    const result = await host.call("s", "git reset --hard", 0, "ok").finally(() => (process.env.PATH = path));
    assert.deepEqual(result, { ran: "git reset --hard", shown: "ok" });
  });
}
