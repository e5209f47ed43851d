// Times fff's literal search of the working directory. For each line of input it prints the
// nanoseconds that the call took, inside this process, and the number of matches.
import { createInterface } from "node:readline";
import { FileFinder } from "@ff-labs/fff-node";

const created = FileFinder.create({ basePath: process.cwd() });
if (!created.ok) throw new Error(created.error);
const finder = created.value;
const ready = await finder.waitForIndexReady(600_000);
if (!ready.ok || !ready.value) throw new Error("fff did not finish its content index");

for await (const query of createInterface({ input: process.stdin })) {
  const start = process.hrtime.bigint();
  const found = finder.grep(query, { mode: "plain", smartCase: false, pageSize: 50 });
  const took = process.hrtime.bigint() - start;
  if (!found.ok) throw new Error(found.error);
  console.log(`${took} ${found.value.items.length}`);
}
finder.destroy();
