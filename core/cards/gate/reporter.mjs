// Tells the gate, by name, how each test of `node --test` ended.
import { appendFileSync } from "node:fs";

const channel = new URL("lines.fifo", import.meta.url);

export default async function* report(events) {
  const trail = [];
  for await (const { type, data } of events) {
    if (type === "test:start") trail.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const error = data.details?.error;
    const skipped = data.skip !== undefined || data.todo !== undefined;
    const result = {
      file: data.file ?? "",
      trail: [...trail.slice(0, data.nesting), data.name],
      status: skipped ? "skipped" : type === "test:pass" ? "passed" : "failed",
      suite: data.details?.type === "suite",
      message: String(error?.cause?.message ?? error?.message ?? "").slice(0, 5000),
    };
    if (!result.suite || result.status !== "passed") appendFileSync(channel, JSON.stringify(result) + "\n");
  }
}
