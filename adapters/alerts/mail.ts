import type { Alert } from "../../core/alerts/alert.ts";
import { wordingOf } from "./wording.ts";

/** As plain words where that is safe, else as RFC 2047's encoded ones, short enough for a line each. */
function headerText(text: string): string {
  if (/^[ -~]*$/.test(text) && !text.includes("=?")) return text;
  return text.match(/.{1,10}/gsu)!.map((part) => `=?UTF-8?B?${new TextEncoder().encode(part).toBase64()}?=`).join(
    "\n ",
  );
}

/** A message for `sendmail`, which adds the sender and the date. */
export function mailOf(addresses: readonly string[], alerts: readonly Alert[]): string {
  const { title, body } = wordingOf(alerts);
  return [
    `To: ${addresses.join(",\n ")}`,
    `Subject: [Loops] ${headerText(title)}`,
    "MIME-Version: 1.0",
    "Content-Type: text/plain; charset=UTF-8",
    "Content-Transfer-Encoding: 8bit",
    "Auto-Submitted: auto-generated",
    "",
    // A line of mail holds 998 bytes.
    body.replace(/.{240}(?=.)/gu, "$&\n"),
    "",
  ].join("\n");
}
