import assert from "node:assert/strict";
import { DestinationGuard } from "../../adapters/alerts/guard.ts";
import { post } from "../../adapters/alerts/post.ts";
import { httpSender } from "../../adapters/alerts/send_http.ts";
import { Receiver } from "./support.ts";

// Whatever is sent here resolves to loopback, so that even a broken guard reaches only these tests' own receivers.
const signal = new AbortController().signal;
const send = (url, network) => post({ url: new URL(url), headers: {}, body: "hello" }, network, signal);

Deno.test("the guard refuses every address that is not public, however it is written", () => {
  const guard = new DestinationGuard();
  const refuses = (host) => guard.refuseHost(new URL(`http://${host}/`).hostname) !== undefined;
  const hosts = `127.0.0.1 127.1 2130706433 0x7f.1 017700000001 0.0.0.0 10.0.0.1 172.31.255.255 192.168.1.1
    169.254.169.254 100.100.100.200 224.0.0.1 255.255.255.255 localhost LOCALHOST. a.localhost [::] [::1] [fe80::1]
    [fd00:ec2::254] [ff02::1] [::ffff:127.0.0.1] [::ffff:a9fe:a9fe] [::10.0.0.1] [64:ff9b::a00:1] [2002:a00:1::] [2001::1]`;
  assert.deepEqual(hosts.split(/\s+/).filter((host) => !refuses(host)), []);
  assert.deepEqual(["1.1.1.1", "172.32.0.1", "223.255.255.1", "[2606:4700::1]", "alerts.example"].filter(refuses), []);
  assert.ok(guard.refuseAddress("fe80::1%eth0") && guard.refuseAddress("nonsense"));
});

Deno.test("an operator opens ranges, and only those", () => {
  const guard = new DestinationGuard(["10.1.0.0/16", " fd00::/8", "192.168.0.7"]);
  const open = ["10.1.2.3", "10.2.0.1", "fd00::1", "192.168.0.7", "192.168.0.8"].filter((ip) =>
    !guard.refuseAddress(ip)
  );
  assert.deepEqual(open, ["10.1.2.3", "fd00::1", "192.168.0.7"]);
  for (const range of ["lan", "10.0.0.0/33", "10.0.0.0/", ""]) {
    assert.throws(() => new DestinationGuard([range]), /a range/);
  }
});

Deno.test("a name with any refused address gets nothing", async () => {
  await using receiver = new Receiver();
  for (const addresses of [["127.0.0.1"], ["127.0.0.2", "127.0.0.1"]]) {
    const network = { guard: new DestinationGuard(["127.0.0.2"]), resolve: () => Promise.resolve(addresses) };
    assert.equal((await send(`http://localhost:${receiver.port}/`, network)).kind, "refused");
    assert.equal((await send(receiver.url(), network)).kind, "refused");
  }
  assert.equal(receiver.requests.length, 0);
});

Deno.test("a resolver that changes its answer cannot move the connection", async () => {
  await using inside = new Receiver();
  await using allowed = new Receiver({ hostname: "127.0.0.2", port: inside.port });
  // The system's own answer for this name is the refused address too.
  const answers = [["127.0.0.2"], ["127.0.0.1"]];
  const network = { guard: new DestinationGuard(["127.0.0.2"]), resolve: () => Promise.resolve(answers.shift()) };
  const url = `http://localhost:${inside.port}/hook`;
  assert.equal(await send(url, network), undefined);
  assert.deepEqual(allowed.requests.map((request) => request.url.href), [url]);
  assert.equal((await send(url, network)).kind, "refused");
  assert.equal(inside.requests.length, 0);
});

Deno.test("a redirect is not followed", async () => {
  await using inside = new Receiver();
  await using allowed = new Receiver({ hostname: "127.0.0.2" });
  for (const status of [301, 302, 303, 307, 308]) {
    allowed.answer = () => Response.redirect(inside.url(), status);
    const { error } = await send(allowed.url(), { guard: new DestinationGuard(["127.0.0.2"]) });
    assert.equal(error, `The receiver answered ${status}, and redirects are not followed`);
  }
  assert.equal(inside.requests.length, 0);
});

Deno.test("answers are judged by their status, and a URL's password becomes a header", async () => {
  await using receiver = new Receiver();
  receiver.answer = () => new Response("s3cret", { status: 429, headers: { "retry-after": "7" } });
  const failure = await send(receiver.url().replace("//", "//:tk_s3cret@"), {});
  assert.deepEqual(failure, { kind: "away", error: "The receiver answered 429", pauseMs: 7000 });
  assert.equal(receiver.requests[0].headers.get("authorization"), `Basic ${btoa(":tk_s3cret")}`);
});

Deno.test("the server's sender starts no process", async () => {
  assert.equal((await httpSender({})({ target: "command:true", alerts: [] }, signal)).kind, "refused");
});
