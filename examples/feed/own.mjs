// Owns a DIS entity through the feed: a helicopter that follows the first other entity that it
// hears of, 100 m above it.
//
//   orrery view --dis 3000
//   node own.mjs ADDRESS
import { connect } from "./feed.mjs";

const entity = { site: 9, application: 1, entity: 1 };
const HEIGHT = 100;

const feed = await connect(process.argv[2]);
let leader;

feed.on("put", (_, { direction, pdu }) => {
  if (direction !== "in" || pdu.name !== "Entity State") return;
  leader ??= JSON.stringify(pdu.entity);
  if (JSON.stringify(pdu.entity) !== leader) return;
  const { x, y, z } = pdu.location;
  const up = 1 + HEIGHT / Math.hypot(x, y, z);
  const state = {
    type: pdu.type,
    exercise: pdu.exercise,
    entity,
    force: pdu.force,
    entity_type: { kind: 1, domain: 2, category: 20 },
    marking: { text: "Escort" },
    location: { x: x * up, y: y * up, z: z * up },
    orientation: pdu.orientation,
    velocity: pdu.velocity,
    algorithm: pdu.algorithm,
  };
  feed.request("pdu", { pdu: state }).catch((error) => console.error(error.message));
});

await feed.request("subscribe", { tables: ["pdus"] });
console.log("Waiting for an entity to follow.");
