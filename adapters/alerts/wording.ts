import type { Alert } from "../../core/alerts/alert.ts";

/** An alert, or a digest of several, for people to read. */
export interface Wording {
  title: string;
  body: string;
}

function describe({ event, detail, since, at, runId, stepId, output }: Alert): string {
  const lines = [
    detail,
    since && since !== at && `${event === "recovered" ? "In trouble since" : "Since"} ${since}`,
    event === "approval" ? `To approve: loops workflows approve ${runId} ${stepId}` : runId && `Run ${runId}`,
    output && `\nThe end of its output:\n${output}`,
  ];
  return lines.filter(Boolean).join("\n");
}

/** Puts alerts into words, in at most `maxLength` characters of body. */
export function wordingOf(alerts: readonly Alert[], maxLength = Infinity): Wording {
  if (alerts.length === 1) {
    return { title: alerts[0]!.title, body: describe(alerts[0]!).slice(0, maxLength).toWellFormed() };
  }
  const title = `${alerts.length} alerts from Loops`;
  const full = alerts.map((alert) => `${alert.title}\n${describe(alert)}`).join("\n\n");
  if (full.length <= maxLength) return { title, body: full };
  let body = "";
  for (const [index, alert] of alerts.entries()) {
    const rest = `and ${alerts.length - index} more; see "loops notify list"`;
    if (body.length + alert.title.length + rest.length >= maxLength) return { title, body: body + rest };
    body += `${alert.title}\n`;
  }
  return { title, body: body.trimEnd() };
}
