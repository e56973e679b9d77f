// Who may come in, and what a client that misbehaves can do to a run.
import assert from "node:assert/strict";
import { on, once } from "node:events";
import { request } from "node:http";
import { connect as connectTcp } from "node:net";
import { test } from "node:test";
import { connect } from "../../examples/feed/feed.mjs";
import { serve } from "../web/program.mjs";
import { orrery, shop, watch } from "./support.mjs";

const handshake = {
  Connection: "Upgrade",
  Upgrade: "websocket",
  "Sec-WebSocket-Version": "13",
  "Sec-WebSocket-Key": `${"A".repeat(22)}==`,
};

/** Resolves to the response, with the socket of an upgrade. */
function visit(address, path, headers = {}, method = "GET") {
  const { port } = new URL(address);
  return new Promise((resolve, reject) => {
    const asking = request({ host: "127.0.0.1", port, path, headers, method, agent: false });
    asking.on("response", (response) => resolve(response.resume()));
    asking.on("upgrade", (response, socket) => resolve(Object.assign(response, { raw: socket })));
    asking.on("error", reject).end();
  });
}

async function statusOf(...visiting) {
  const response = await visit(...visiting);
  response.raw?.destroy();
  return response.statusCode;
}

async function openRaw(address) {
  const { raw } = await visit(address, `${new URL(address).pathname}feed`, handshake);
  return raw.on("error", () => {});
}

/** With a mask of 0. */
function frame(first, text) {
  const head = Buffer.from([first, 0xfe, text.length >> 8, text.length & 255, 0, 0, 0, 0]);
  return Buffer.concat([head, Buffer.from(text)]);
}

async function readUntil(socket, bytes) {
  let all = Buffer.alloc(0);
  for await (const [data] of on(socket, "data")) {
    all = Buffer.concat([all, data]);
    if (all.includes(bytes)) return;
  }
}

test("the token, the host and the origin are checked, for pages and the feed alike", async () => {
  const run = await watch([shop, "--allow-origin", "http://localhost:8000/page.html"]);
  const { address } = run;
  const { host, port, pathname } = new URL(address);
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  const wrong = `/${pathname[1] === "0" ? "1" : "0"}${pathname.slice(2)}`;
  for (const [page, usual, welcome] of [
    ["", {}, 200],
    ["feed", handshake, 101],
  ]) {
    const status = (path, headers) => statusOf(address, path + page, { ...usual, ...headers });
    for (const headers of [{}, { Origin: `http://${host}` }, { Host: `localhost:${port}` }])
      assert.equal(await status(pathname, headers), welcome);
    for (const path of ["/", wrong, `${pathname.slice(0, 20)}/`, `/x${pathname}`, `${pathname}../`])
      assert.equal(await status(path, {}), 403, path);
    for (const Host of [
      "example.org",
      `127.0.0.1.example.org:${port}`,
      `${host}@example.org`,
      "192.0.2.1",
      "x".repeat(600),
    ])
      assert.equal(await status(pathname, { Host, Origin: `http://${Host}` }), 403, Host);
    for (const Origin of [
      "http://example.org",
      "null",
      "http://127.0.0.1:1",
      `http://${host}0`,
      "http://localhost:80000",
    ])
      assert.equal(await status(pathname, { Origin }), 403, Origin);
    assert.equal(await status(pathname, { Origin: "http://localhost:8000" }), page ? 101 : 403);
  }
  assert.equal(await statusOf(address, pathname, {}, "POST"), 403);
  assert.equal(await statusOf(address, `${pathname}shop.yaml`), 404);
  const { headers } = await visit(address, pathname);
  assert.match(headers["content-security-policy"], /default-src 'none'.*frame-ancestors 'none'/);
  assert.equal(headers["referrer-policy"], "no-referrer");

  const other = await serve(["run", shop, "--live", "--json"]);
  assert.notEqual(new URL(other.address).pathname, pathname);
  assert.equal(JSON.parse((await other.ended).stdout).digest, (await run.finish()).digest);
});

test("options that cannot work are refused", async () => {
  const run = await watch([shop]);
  const { host } = new URL(run.address);
  for (const [words, message] of [
    [["--live", "--listen", host], /cannot listen on 127\.0\.0\.1:\d+: .*choose another/],
    [["--live", "--listen", "wss://127.0.0.1"], /takes no scheme/],
    [["--live", "--allow-origin", "*"], /not the origin of a page/],
    [["--paused"], /add --live/],
  ]) {
    const { status, stderr } = orrery("run", shop, "--json", ...words);
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
  await run.finish();
});

test("messages and connections have limits", async () => {
  const run = await watch([shop]);
  const closing = (code) => Buffer.from([0x88, 2, code >> 8, code & 255]);
  const padding = " ".repeat(40000);
  for (const [frames, answer] of [
    [
      [frame(0x01, `{"id":5,${padding}`), frame(0x80, `"type":"pause"}${" ".repeat(200)}`)],
      '"id":5,"ok":true',
    ],
    [[frame(0x01, padding), frame(0x80, " ".repeat(65536 - 40000))], "that is not JSON"],
    [[frame(0x01, padding), frame(0x80, " ".repeat(65537 - 40000))], closing(1009)],
    [[frame(0x82, padding)], closing(1003)],
  ]) {
    const socket = await openRaw(run.address);
    socket.write(Buffer.concat(frames));
    await readUntil(socket, answer);
    socket.destroy();
  }
  const { port, pathname } = new URL(run.address);
  const crowd = [];
  for (;;) {
    const response = await visit(run.address, `${pathname}feed`, handshake);
    if (response.statusCode === 503) break;
    assert.ok(crowd.push(response.raw.on("error", () => {})) < 32);
  }
  assert.equal(crowd.length, 31);
  // Connections that say nothing make way for new ones.
  for (let i = 0; i < 200; i++) {
    crowd.push(connectTcp(port, "127.0.0.1").on("error", () => {}));
    await once(crowd.at(-1), "connect");
  }
  // A browser sends the cookies of every server on the host, whatever its port.
  assert.equal(await statusOf(run.address, pathname, { Cookie: "a".repeat(30000) }), 200);
  await assert.rejects(visit(run.address, pathname, { Cookie: "a".repeat(70000) }));
  await run.step(60);
  for (const socket of crowd) socket.destroy();
  await run.finish();
});

test("a client that reads nothing holds up neither the run nor its end", async () => {
  const run = await watch([shop, "--until", "1000 d"], []);
  const stalled = await openRaw(run.address);
  const padded = (message) => frame(0x81, JSON.stringify(message).padEnd(200));
  stalled.write(padded({ type: "subscribe", tables: ["*"] }));
  await readUntil(stalled, '"snapshot"');
  stalled.pause();
  for (let day = 0; day < 12; day++) await run.step("1 d");
  for (let i = 0; i < 2000; i++) stalled.write(padded({ type: "query", name: "lathe.status" }));
  const fresh = await connect(run.address);
  await fresh.request("subscribe", { tables: ["status"] });
  await fresh.until(() => fresh.rows("status")[0]?.time === 12 * 86400);
  assert.equal((await run.finish("stop")).metrics["done.count"].mean, 12 * 1440 - 1);
  stalled.destroy();
});
