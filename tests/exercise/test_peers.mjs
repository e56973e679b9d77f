// The example, as tshark and the npm package open-dis see it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { on, once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { afterEach, test } from "node:test";
import { endJobs, Job, program, root, scratch } from "../web/program.mjs";

afterEach(endJobs);

const peer = createRequire(join(root, "web/"))("open-dis");
const example = join(root, "examples/exercise/exercise.yaml");

// The centre of the example's range, by the closed form for WGS 84.
function centre() {
  const [latitude, longitude] = [35.3, -116.6].map((degrees) => (degrees * Math.PI) / 180);
  const squared = 6.69437999014e-3;
  const normal = 6378137 / Math.sqrt(1 - squared * Math.sin(latitude) ** 2);
  const ring = (normal + 800) * Math.cos(latitude);
  const z = (normal * (1 - squared) + 800) * Math.sin(latitude);
  return { x: ring * Math.cos(longitude), y: ring * Math.sin(longitude), z };
}

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

const fields = {
  version: "dis.proto_ver",
  type: "dis.pdu_type",
  ids: "dis.entity_id_entity",
  marking: "dis.entity_marking",
  force: "dis.force_id",
  damage: "dis.appearance.landform.damage",
  frequency: "dis.em.fund.frequency",
  result: "dis.detonation.result",
  event: "dis.event_number",
  malformed: "_ws.malformed",
};

function dissect(version) {
  const capture = join(scratch, `range-${version}.pcap`);
  const words = ["--json", "--offline", "--dis-out", capture, "--set", `dis.version=${version}`];
  execFileSync(program, ["run", example, ...words], { stdio: "pipe" });
  const columns = Object.values(fields).flatMap((field) => ["-e", field]);
  return execFileSync("tshark", ["-n", "-r", capture, "-T", "fields", ...columns], {
    stdio: "pipe",
  })
    .toString()
    .split("\n")
    .filter((line) => line)
    .map((line) => line.split("\t"))
    .map((cells) => Object.fromEntries(Object.keys(fields).map((name, i) => [name, cells[i]])));
}

for (const version of ["5", "7"]) {
  test(`tshark reads the example in version ${version}`, () => {
    const pdus = dissect(version);
    const ofType = (type) => pdus.filter((pdu) => pdu.type === type);
    assert.ok(pdus.every((pdu) => pdu.version === version && !pdu.malformed));
    const who = new Set(ofType("1").map(({ ids, marking, force }) => `${ids} ${marking} ${force}`));
    assert.deepEqual([...who], ["1 T72-1 2", "2 APACHE-1 1", "3 VIPER-1 1", "4 BOMB0 1"]);
    const [[fire], [detonation]] = [ofType("2"), ofType("3")];
    assert.equal(fire.ids, "3,1,4");
    assert.deepEqual([detonation.ids, detonation.event], [fire.ids, fire.event]);
    assert.equal(detonation.result, "1");
    const tank = ofType("1").filter(({ ids }) => ids === "1");
    assert.deepEqual([Number(tank[0].damage), Number(tank.at(-1).damage)], [0, 3]);
    assert.equal(ofType("23").length, 2 * (120 / 5));
    assert.ok(ofType("23").every(({ frequency }) => Number(frequency) === 3e9));
  });
}

function encode(pdu, length) {
  const stream = new peer.OutputStream(new ArrayBuffer(1500));
  // The peer leaves the length to its user.
  Object.assign(pdu, { protocolVersion: 6, exerciseID: 1, pduLength: length });
  pdu.encodeToBinary(stream);
  return Buffer.from(stream.toByteArray());
}

// On a broadcast address the run listens where it sends, and hears itself too.
test("open-dis follows the tank, and destroys it", async (context) => {
  const host = "127.255.255.255";
  const socket = createSocket({ type: "udp4", reuseAddr: true }).bind(0, host);
  const sender = createSocket("udp4").bind(0, "127.0.0.1");
  context.after(() => socket.close());
  context.after(() => sender.close());
  await Promise.all([once(socket, "listening"), once(sender, "listening")]);
  sender.setBroadcast(true);
  const { port } = socket.address();
  const messages = on(socket, "message");
  const settings = [`dis.address=${host}:${port}`, "dis.version=6", "aircraft.pylon.rounds=0"];
  const words = ["--json", "--until=1h", ...settings.map((setting) => `--set=${setting}`)];
  const run = new Job([program, "run", example, ...words]);
  const nextOfTank = async () => {
    for (;;) {
      const [message] = (await messages.next()).value;
      if (message[2] !== 1) continue;
      const pdu = new peer.PduFactory().createPdu(new Uint8Array(message).buffer);
      if (pdu.entityID.application === 42 && pdu.entityID.entity === 1) return pdu;
    }
  };
  const tank = await nextOfTank();
  assert.ok(distance(tank.entityLocation, centre()) < 1e-3);
  assert.ok(Math.abs(distance(tank.entityLinearVelocity, { x: 0, y: 0, z: 0 }) - 8) < 1e-4);
  assert.equal(tank.entityType.country, 222);

  const shooter = new peer.EntityStatePdu();
  Object.assign(shooter.entityID, { site: 5, application: 6, entity: 7 });
  Object.assign(shooter.entityLocation, centre());
  sender.send(encode(shooter, 144), port, host);
  const blast = new peer.DetonationPdu();
  Object.assign(blast, { firingEntityID: shooter.entityID, detonationResult: 1 });
  Object.assign(blast.targetEntityID, tank.entityID);

  // The model's platforms can be hit once they have been there for three proxy delays.
  const volley = setInterval(() => sender.send(encode(blast, 104), port, host), 50);
  context.after(() => clearInterval(volley));
  while ((((await nextOfTank()).entityAppearance >> 3) & 3) !== 3);
  clearInterval(volley);

  const stop = new peer.StopFreezePdu();
  Object.assign(stop.receivingEntityID, { site: 1, application: 42 });
  stop.reason = 2;
  sender.send(encode(stop, 40), port, host);
  const { status, stdout, stderr } = await run.ended;
  const { metrics } = JSON.parse(stdout);
  assert.equal(metrics["dis.outside.arrived"].mean, 1);
  assert.equal(metrics["tank.hull.destroyed"].mean, 1);
  assert.equal(status, 0);
  assert.doesNotMatch(stderr, /echo/);
});
