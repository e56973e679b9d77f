// Follows a factory's machines for an hour, breaks one, and lets the run go on to its end.
//
//     orrery run FILE --live --paused
//     node steer.mjs ADDRESS MACHINE
import { connect } from "./feed.mjs";

const [address, machine] = process.argv.slice(2);
if (!machine) {
  console.error("Usage: node steer.mjs ADDRESS MACHINE");
  process.exit(2);
}

const feed = await connect(address);
feed.on("put", (table, row) => {
  if (table === "states") console.log(`${row.time.toFixed(1)} s: ${row.component} is ${row.state}`);
  if (table === "result") console.log(`The digest is ${row.digest}.`);
});
await feed.request("subscribe", { tables: ["status", "states", "result"] });

async function step(seconds) {
  await feed.request("step", { seconds });
  await feed.until(() => feed.rows("status")[0].state !== "running");
}

await step("1 h");
await feed.request("command", { name: `${machine}.break`, with: { for: "20 min" } });
await step("10 min");
const { answers } = await feed.request("query", { name: `${machine}.status` });
for (const { name, value, text } of answers) console.log(`${machine}: ${name} ${value ?? text}`);

await feed.request("subscribe", { tables: ["result"] });
await feed.request("resume");
await feed.until(() => feed.rows("result").length > 0);
feed.close();
