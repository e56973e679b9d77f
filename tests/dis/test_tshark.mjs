// tshark reads PDUs full of distinct values, and must find ours in the same order.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../web/program.mjs";
import { decode, dis, encode } from "./support.mjs";

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

// Those whose bodies tshark 4.0 decodes, except Data-R, which it takes for Set Data-R.
const types = [...range(1, 4), ...range(11, 29), 31, 32, 33, 41, ...range(51, 59), 62, 67];

// These select a layout, or follow from the rest.
const settled = /^(version|type|family|status|format|kind|bits|.*length|.*_count|.*_size)$/;

function withItems(value, key) {
  // tshark cannot step over these, or does not look into them.
  if (/^(records|layers|silent_.*)$/.test(key)) return value;
  if (Array.isArray(value) && value.length === 0) {
    return /^(ids\.fixed|ids\.variable)$/.test(key) ? [0] : [{}];
  }
  if (Array.isArray(value)) return value.map((item) => withItems(item, ""));
  if (typeof value !== "object") return value;
  const prefix = key === "ids" ? "ids." : "";
  return Object.fromEntries(
    Object.entries(value).map(([name, inner]) => [name, withItems(inner, prefix + name)]),
  );
}

function withValues(pdu) {
  let next = 10;
  const fill = (value, key) => {
    if (typeof value === "number") return settled.test(key) ? value : ++next;
    if (key === "marking") return { character_set: 1, text: "MARK" };
    if (key === "value" || key === "data") return "0102030405060708";
    if (Array.isArray(value)) return value.map((item) => fill(item, ""));
    if (typeof value !== "object") return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, inner]) => [name, fill(inner, name)]),
    );
  };
  return fill(pdu, "");
}

// It does not know the padding that version 7 adds to Action Request-R.
let pdus = [6, 7]
  .flatMap((version) => types.map((type) => ({ version, type })))
  .filter(({ version, type }) => version < 7 || type !== 56);
for (let depth = 0; depth < 3; depth++)
  pdus = decode(encode(pdus)).map((pdu) => withItems(pdu, ""));
const bytes = encode(decode(encode(pdus)).map(withValues));
pdus = decode(bytes);

const capture = join(scratch, "all.pcap");
dis(bytes, "decode", "-", "--out", capture);
const options = [
  "-n",
  "-o",
  "ip.check_checksum:TRUE",
  "-o",
  "udp.check_checksum:TRUE",
  "-T",
  "pdml",
];
const frames = execFileSync("tshark", [...options, "-r", capture], {
  maxBuffer: 1 << 26,
  stdio: "pipe",
})
  .toString()
  .split("<packet>")
  .slice(1);

// Its fields that are whole numbers on the wire, in their order.
function fieldsOf(frame) {
  const field = /<field name="dis\.([^"]*)"[^>]* show="([^"]*)"[^>]*>/g;
  return [...frame.matchAll(field)]
    .filter(([element, name]) => !element.includes("unmaskedvalue") && name !== "timestamp")
    .map(([, name, shown]) => [name, name === "clocktime" ? Math.floor(shown / 3600) : +shown]);
}

function leavesOf(value, path) {
  if (typeof value !== "object") return [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, `${path}.${key}`));
}

// It shows these in other units, joined, or in bits.
const unseen =
  /timestamp|past_hour|jamming|spread_spectrum|environment_status|system_data|designator$/;

test("every number is where tshark looks for it", () => {
  assert.equal(frames.length, 2 * types.length - 1);
  for (const [i, pdu] of pdus.entries()) {
    assert.doesNotMatch(frames[i], /malformed|incorrect/i, pdu.name);
    const theirs = fieldsOf(frames[i]).map(([, number]) => number);
    let place = 0;
    for (const [path, number] of leavesOf(pdu, "")) {
      if (typeof number !== "number" || number <= 10 || unseen.test(path)) continue;
      const found = theirs.indexOf(number, place);
      assert.ok(found >= 0, `${pdu.name}, version ${pdu.version}: ${path}`);
      place = found + 1;
    }
  }
});

test("the fields mean what tshark calls them", () => {
  const meanings = {
    1: {
      force_id: "force",
      "entity_location.y": "location.y",
      "entity_orientation.theta": "orientation.theta",
      "entity_linear_velocity.x": "velocity.x",
      "entity_linear_acceleration.z": "acceleration.z",
      "entity_angular_velocity.y": "angular_velocity.y",
      country: "entity_type.country",
    },
    2: {
      warhead: "burst.warhead",
      fuse: "burst.fuse",
      rate: "burst.rate",
      range: "range",
      "fire.mission_index": "mission",
    },
    3: { "detonation.result": "result", "vp.parameter_value": "parameters.0.articulation.value" },
    4: { "collision.mass": "mass" },
    14: { reason: "reason", request_id: "request" },
    15: { acknowledge_flag: "flag", response_flag: "response" },
    23: {
      "em.fund.pulse_width": "systems.0.beams.0.pulse_width",
      "em.fund.beam.azimuth_sweep": "systems.0.beams.0.scan.azimuth_sweep",
      "em.fund.beam.elevation_center": "systems.0.beams.0.scan.elevation_centre",
    },
    24: { designator_power: "power", designator_wavelength: "wavelength" },
    25: {
      "radio.frequency": "frequency",
      transmit_power: "power",
      transmit_freq_bandwidth: "bandwidth",
    },
    26: {
      "radio.sample_rate": "sample_rate",
      "radio.data_length": "bits",
      "radio.num_of_samples": "samples",
    },
    29: {
      "ua.shaft.rpm.ordered": "shafts.0.ordered_rpm",
      "ua.beam.center_de": "systems.0.beams.0.elevation_centre",
    },
    33: { "aggregate.formation": "formation", "aggregate.dimensions_y": "dimensions.y" },
  };
  for (const [i, pdu] of pdus.entries()) {
    const ours = new Map(leavesOf(pdu, ""));
    for (const [name, path] of Object.entries(meanings[pdu.type] ?? {})) {
      const [, number] = fieldsOf(frames[i]).find(([known]) => known === name);
      assert.equal(number, ours.get(`.${path}`), name);
    }
  }
  assert.match(frames[0], /name="dis.entity_marking"[^>]* show="MARK"/);
});
