import { createHmac } from "node:crypto";
import type { Parcel } from "../../core/alerts/parcel.ts";
import type { UrlKind } from "../../core/alerts/target.ts";
import type { Post } from "./post.ts";
import { wordingOf } from "./wording.ts";

const JSON_TYPE = { "content-type": "application/json" };
const TEXT_TYPE = { "content-type": "text/plain; charset=utf-8" };

const SLACK_LENGTH = 3000;
/** Discord takes 2000 characters, of which an escaped title may need over 400. */
const DISCORD_LENGTH = 1500;
const DISCORD_SUPPRESS_EMBEDS = 4;
/** Past 4096 bytes ntfy makes an attachment of a message, and a character may take three. */
const NTFY_LENGTH = 1360;

/** The URL with these parameters, where the user has not chosen others. */
function withParams(url: URL, params: Record<string, string>): URL {
  const result = new URL(url);
  for (const [name, value] of Object.entries(params)) {
    if (!url.searchParams.has(name)) result.searchParams.set(name, value);
  }
  return result;
}

/** Signed as Standard Webhooks lays down, so that its libraries can verify it. */
function webhook(url: URL, { id, alerts, secret }: Parcel): Post {
  const body = JSON.stringify(alerts[0]);
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Uint8Array.fromBase64(secret!.replace("whsec_", ""));
  const signature = `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64")}`;
  const headers = { ...JSON_TYPE, "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": signature };
  return { url, headers, body };
}

/** Slack's mentions and links all begin with `<`. */
function slack(url: URL, { alerts }: Parcel): Post {
  const { title, body } = wordingOf(alerts, SLACK_LENGTH);
  const text = `${title}\n${body}`.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return { url, headers: JSON_TYPE, body: JSON.stringify({ text, mrkdwn: false, unfurl_links: false }) };
}

/** Without `wait`, Discord answers well even for a message that it drops. */
function discord(url: URL, { alerts }: Parcel): Post {
  const { title, body } = wordingOf(alerts, DISCORD_LENGTH);
  // Nothing escapes a backtick inside a code block, so a look-alike stands in.
  const content = `**${title.replace(/[\\*_~`|<>[\]()#@:]/g, "\\$&")}**\n\`\`\`\n${
    body.replaceAll("`", "\u02cb")
  }\n\`\`\``;
  return {
    url: withParams(url, { wait: "true" }),
    headers: JSON_TYPE,
    body: JSON.stringify({ content, allowed_mentions: { parse: [] }, flags: DISCORD_SUPPRESS_EMBEDS }),
  };
}

/** The title goes in the query, because a header holds only ASCII. */
function ntfy(url: URL, { alerts }: Parcel): Post {
  const { title, body } = wordingOf(alerts, NTFY_LENGTH);
  const isCalm = alerts.every(({ event }) => event === "recovered" || event === "test");
  const tone = isCalm ? { priority: "default", tags: "white_check_mark" } : { priority: "high", tags: "warning" };
  return { url: withParams(url, { title, ...tone }), headers: TEXT_TYPE, body };
}

/** A test goes to `/log`, which leaves the state of the check as it is. */
function ping(url: URL, { alerts }: Parcel): Post {
  const alert = alerts.at(-1)!;
  const address = new URL(url);
  if (alert.event !== "succeeded") {
    address.pathname = `${url.pathname.replace(/\/$/, "")}/${alert.event === "test" ? "log" : "fail"}`;
  }
  const { title, body } = wordingOf([alert]);
  return { url: address, headers: TEXT_TYPE, body: `${title}\n${body}` };
}

/** The message that each kind of receiver takes. */
export const FORMS: Record<UrlKind, (url: URL, parcel: Parcel) => Post> = { webhook, slack, discord, ntfy, ping };
