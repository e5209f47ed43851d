// Drives `tkg mcp` in the working directory with the official TypeScript SDK's client, and prints what it gets.
import { writeFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";

const client = new Client({ name: "typescript-client", version: "1" });
await client.connect(new StdioClientTransport({ command: "tkg", args: ["mcp"] }));

/**
 * @param {string} name
 * @param {Record<string, string | string[]>} input
 */
async function call(name, input) {
  const result = CallToolResultSchema.parse(await client.callTool({ name, arguments: input }));
  const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
  console.log(`${name}${result.isError ? " failed" : ""}: ${text}`);
  return text;
}

const { tools } = await client.listTools();
console.log(`tools: ${tools.map((tool) => tool.name).join(" ")}`);
await call("search", { query: "trolley" });
writeFileSync("fresh.go", "package shop\n\nfunc JustWritten() {}\n");
await call("search", { query: "JustWritten", mode: "literal" });
await call("search", { query: "x", paths: [".."] });
await call("concept", { name: "trolley" });
const recorded = await call("record_learning", { command: "make docs", error: "No rule to make target", fix: "make -C docs" });
await call("suggest_learnings", { query: "make docs" });
await call("apply_learning", { id: recorded.split(" ")[1] });
await client.close();
