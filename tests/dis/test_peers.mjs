// The npm package open-dis, and the two examples, over loopback.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { on, once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { afterEach, test } from "node:test";
import { endJobs, Job, program, root } from "../web/program.mjs";
import { addressIn, built, dis, encode } from "./support.mjs";

afterEach(endJobs);

const peer = createRequire(join(root, "web/"))("open-dis");

// Each helper gives our form of a value, and then the peer's.
const same = (value) => [value, value];
const vector = (x, y, z) => same({ x, y, z });
const id = (site, application, entity) => same({ site, application, entity });
const event = [
  { site: 1, application: 2, event: 77 },
  { site: 1, application: 2, eventNumber: 77 },
];
const type = (kind, domain, country, category, subcategory, specific, extra) => [
  { kind, domain, country, category, subcategory, specific, extra },
  { entityKind: kind, domain, country, category, subcategory, spec: specific, extra },
];
const place = vector(-2707488.25, -4353661.125, 3781430.0625);
const shot = [
  ["entity", "firingEntityID", id(1, 2, 3)],
  ["target", "targetEntityID", id(4, 5, 6)],
  ["munition", "munitionID", id(1, 2, 900)],
  ["event", "eventID", event],
  ["location", "locationInWorldCoordinates", place],
  ["velocity", "velocity", vector(800, -20.5, 3)],
  ["munition_type", "burstDescriptor.munition", type(2, 2, 225, 2, 13, 1, 4)],
  ["burst.warhead", "burstDescriptor.warhead", same(1000)],
  ["burst.fuse", "burstDescriptor.fuse", same(1100)],
  ["burst.quantity", "burstDescriptor.quantity", same(3)],
  ["burst.rate", "burstDescriptor.rate", same(60)],
];
const reckoning = "deadReckoningParameters";
const cases = [
  {
    type: 1,
    Class: peer.EntityStatePdu,
    fields: [
      ["entity", "entityID", id(1, 2, 3)],
      ["force", "forceId", same(2)],
      ["entity_type", "entityType", type(1, 1, 225, 1, 2, 3, 4)],
      ["alternative_type", "alternativeEntityType", type(1, 1, 222, 5, 6, 7, 8)],
      ["velocity", "entityLinearVelocity", vector(1.5, -2.25, 3)],
      ["location", "entityLocation", place],
      ["orientation", "entityOrientation", same({ psi: 0.5, theta: -0.25, phi: 3 })],
      ["appearance", "entityAppearance", same(0x400018)],
      ["algorithm", `${reckoning}.deadReckoningAlgorithm`, same(4)],
      ["acceleration", `${reckoning}.entityLinearAcceleration`, vector(4, 5, 6)],
      ["angular_velocity", `${reckoning}.entityAngularVelocity`, vector(0.125, 0.25, 0.75)],
      ["marking.character_set", "marking.characterSet", same(1)],
      ["marking.text", "marking.characters", ["ABCDEFGHIJK", [...Buffer.from("ABCDEFGHIJK")]]],
      ["capabilities", "capabilities", same(9)],
    ],
  },
  {
    type: 2,
    Class: peer.FirePdu,
    fields: [
      ...shot,
      ["mission", "fireMissionIndex", same(12)],
      ["range", "rangeToTarget", same(2500.5)],
    ],
  },
  {
    type: 3,
    Class: peer.DetonationPdu,
    fields: [
      ...shot,
      ["relative_location", "locationInEntityCoordinates", vector(1, -0.5, 0.25)],
      ["result", "detonationResult", same(1)],
    ],
  },
];

const header = [
  ["version", "protocolVersion", same(6)],
  ["exercise", "exerciseID", same(7)],
  ["timestamp", "timestamp", same(0x80000001)],
];

// The paths and values of all numbers and texts, on our side (0) or the peer's (1).
function leaves(fields, side) {
  const within = (path, value) =>
    typeof value === "object"
      ? Object.entries(value).flatMap(([key, inner]) => within([...path, key], inner))
      : [[path, value]];
  return [...header, ...fields].flatMap((field) => within(field[side].split("."), field[2][side]));
}

function fill(pdu, fields, side) {
  for (const [path, value] of leaves(fields, side)) {
    let holder = pdu;
    for (const key of path.slice(0, -1)) {
      holder[key] ??= {};
      holder = holder[key];
    }
    holder[path.at(-1)] = value;
  }
  return pdu;
}

function check(pdu, fields, side) {
  for (const [path, value] of leaves(fields, side)) {
    const found = path.reduce((holder, key) => holder[key], pdu);
    assert.equal(found, value, path.join("."));
  }
}

async function openSocket(context) {
  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  context.after(() => socket.close());
  await once(socket, "listening");
  return socket;
}

test("open-dis reads what we send", async (context) => {
  const socket = await openSocket(context);
  const messages = on(socket, "message");
  const bytes = encode(cases.map(({ type, fields }) => fill({ type }, fields, 0)));
  dis(bytes, "replay", "-", "--keep-timestamps", "--to", `${socket.address().port}`);
  for (const { Class, fields } of cases) {
    const [message] = (await messages.next()).value;
    const pdu = new peer.PduFactory().createPdu(new Uint8Array(message).buffer);
    assert.ok(pdu instanceof Class);
    check(pdu, fields, 1);
  }
});

test("we read what open-dis sends", async (context) => {
  const socket = await openSocket(context);
  const listener = new Job([program, "dis", "listen", "0", "--count", "3"]);
  const [host, port] = addressIn(await listener.nextLine("stderr")).split(":");
  for (const { type, Class, fields } of cases) {
    const stream = new peer.OutputStream(new ArrayBuffer(1500));
    const pdu = fill(new Class(), fields, 1);
    // The peer leaves the length to its user.
    pdu.pduLength = [144, 96, 104][type - 1];
    pdu.encodeToBinary(stream);
    socket.send(Buffer.from(stream.toByteArray()), port, host);
    check(JSON.parse(await listener.nextLine()), fields, 0);
  }
  assert.equal((await listener.ended).status, 0);
});

test("one example sees the other's tank move", async () => {
  const watch = new Job([built("examples/dis/watch"), "0"]);
  new Job([built("examples/dis/tank"), addressIn(await watch.nextLine())]);
  const lines = [await watch.nextLine(), await watch.nextLine()];
  assert.notEqual(lines[0], lines[1]);
  for (const line of lines) {
    const [latitude, longitude] = line
      .match(/^TANK 1 at (.*), (.*)$/)
      .slice(1)
      .map(Number);
    const radius = Math.hypot((latitude - 36.6) * 110970, (longitude + 121.9) * 89480);
    assert.ok(Math.abs(radius - 100) < 10, line);
  }
});

test("the examples load nothing for files, servers or scenarios", () => {
  const libraries = execFileSync("ldd", [built("examples/dis/tank")]).toString();
  assert.match(libraries, /liborrery-dis\.so/);
  assert.doesNotMatch(libraries, /liborrery\.so|pcap|xml|sqlite|jansson|yaml|libuv|ssl|websockets/);
});
