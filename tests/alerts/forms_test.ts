import assert from "node:assert/strict";
import { FORMS } from "../../adapters/alerts/forms.ts";
import { mailOf } from "../../adapters/alerts/mail.ts";
import { hiddenTarget, readTarget } from "../../core/alerts/target.ts";

const NAME = "<!channel> @everyone [a](http://b) ``` & é";
const alert = (fields = {}) => ({
  id: "1",
  event: "failing",
  reminder: false,
  title: `${NAME} is failing`,
  detail: NAME,
  at: "2030-01-07T00:00:00.000Z",
  ...fields,
});
const form = (kind, alerts, url = "https://receiver.example/a?b=c") => FORMS[kind](new URL(url), { alerts });

Deno.test("targets are told apart, and shown without their secrets", () => {
  const shown = {
    "https://hooks.slack.com/services/T0/B0/s3cret": "slack:https://***.slack.com/***",
    "https://discord.com/api/webhooks/1/s3cret": "discord:https://discord.com/***",
    "https://ntfy.sh/s3cret": "ntfy:https://ntfy.sh/***",
    "HTTPS://hc-ping.com/s3cret": "ping:https://hc-ping.com/***",
    " NTFY: https://me:s3cret@push.example/s3cret ": "ntfy:https://push.example/***",
    "http://s3cret.m.hooks.example/?key=s3cret": "webhook:http://***.hooks.example/***",
    "webhook:http://10.1.2.3:81/s3cret": "webhook:http://10.1.2.3/***",
    "mailto:root, ops+cron@example.com": "mailto:root,ops+cron@example.com",
    "command:curl -u me:s3cret": "command:curl ***",
    "command:KEY=s3cret page": "command: ***",
  };
  for (const [typed, hidden] of Object.entries(shown)) assert.equal(hiddenTarget(typed), hidden);
});

Deno.test("a bad target is refused without being quoted", () => {
  const bad = ["s3cret", "ftp://s3cret/", "slack:s3cret", "ntfy:https://s3cret.example", "command: ", "mailto:"];
  const addresses = ["-oQ/s3cret", "|s3cret", "/tmp/s3cret", "s3cret@a.example\nBcc: b@b.example", "a s3cret"];
  for (const typed of [...bad, ...addresses.map((address) => `mailto:${address}`), "slack:https://slack.com/***"]) {
    assert.doesNotMatch(readTarget(typed), /s3cret/, typed);
  }
});

Deno.test("Slack gets no markup, and so no mention", () => {
  const { text, mrkdwn } = JSON.parse(form("slack", [alert()]).body);
  assert.match(text, /^&lt;!channel&gt; .* &amp; é is failing\n/);
  assert.doesNotMatch(text, /[<>]/);
  assert.equal(mrkdwn, false);
});

Deno.test("Discord may mention nobody, and a text cannot leave its block", () => {
  const { url, body } = form("discord", [alert()]);
  const { content, allowed_mentions } = JSON.parse(body);
  assert.deepEqual(allowed_mentions, { parse: [] });
  assert.equal(content.split("```").length, 3);
  assert.ok(content.includes("\\[a\\]\\(http\\://b\\)"));
  assert.equal(url.search, "?b=c&wait=true");
});

Deno.test("ntfy gets its title whole, and keeps the user's own priority", () => {
  const { searchParams } = form("ntfy", [alert()], "https://ntfy.example/topic?priority=max").url;
  assert.deepEqual(Object.fromEntries(searchParams), { priority: "max", title: `${NAME} is failing`, tags: "warning" });
});

Deno.test("the longest alert and the longest digest fit each receiver", () => {
  for (const letter of ["*", "語", "😀"]) {
    const text = (length) => letter.repeat(length / letter.length);
    const long = alert({
      title: `Reminder: ${text(200)} is held by its circuit breaker`,
      detail: text(500),
      output: text(1000),
    });
    for (const alerts of [[long], Array(100).fill(long)]) {
      assert.ok(JSON.parse(form("discord", alerts).body).content.length <= 2000);
      assert.ok(new TextEncoder().encode(form("ntfy", alerts).body).length < 4096);
      for (const line of mailOf(["root"], alerts).split("\n")) assert.ok(new TextEncoder().encode(line).length <= 998);
    }
  }
  assert.match(form("ntfy", Array(100).fill(alert())).body, /\nand \d+ more/);
});

Deno.test("a ping's path says how the run went", () => {
  const urls = ["succeeded", "failing", "test"].map((event) => form("ping", [alert({ event })]).url.href.slice(24));
  assert.deepEqual(urls, ["/a?b=c", "/a/fail?b=c", "/a/log?b=c"]);
});

Deno.test("a subject stays one header, and reads as it was written", () => {
  for (const title of [NAME, "a\r\nBcc: b@b.example", "=?UTF-8?B?aGk=?="]) {
    const head = mailOf(["root"], [alert({ title })]).split("\n\n")[0];
    const [, subject] = /^Subject: \[Loops\] (.*)$/m.exec(head.replaceAll("\n ", ""));
    const decode = (_, base64) => new TextDecoder().decode(Uint8Array.fromBase64(base64));
    assert.equal(subject.replace(/=\?UTF-8\?B\?(.*?)\?=/g, decode), title);
    assert.doesNotMatch(head, /Bcc/);
  }
});
