import type { FailureClass } from "../../core/agents/outcome.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../core/schedules/duration.ts";
import { instantOfReading, offsetSpanAt, parseZone } from "../../core/schedules/zone.ts";
import type { Fault } from "./provider.ts";

const USAGE_LIMIT =
  /usage limit|hit your [\w -]{0,30}limit|(?:exhausted|exceeded) your [\w ]{0,20}quota|insufficient_quota|(?<!disk )quota exceeded|credit balance is too low/i;
const WORDING: [FailureClass, RegExp][] = [
  ["auth", /api.?key|unauthori[sz]ed|unauthenticated|authenticat|not logged in|\/login|set an auth method/i],
  ["rate_limit", /rate.?limit|too many requests/i],
  [
    "provider_unavailable",
    /overloaded|high demand|(?:service|temporarily) unavailable|internal (?:server )?error|connect|fetch failed|error sending request|timed out/i,
  ],
];
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const RESET =
  /try again at (?:(?<month>[a-z]{3}) (?<day>\d\d?)\w*, (?<year>\d{4}),? )?(?<hour>\d\d?):(?<minute>\d\d)\s(?<half>[ap])m/i;

/** The class of a provider's error, if its status or wording gives one away. */
export function classOf({ message, status, class: known }: Fault): FailureClass | undefined {
  if (known) return known;
  if (USAGE_LIMIT.test(message)) return "usage_limit";
  const code = status ?? Number(/(?:status|"code"):? ?(\d{3})\b/.exec(message)?.[1]);
  if (code === 401 || code === 403) return "auth";
  if (code === 429) return "rate_limit";
  if (code >= 500) return "provider_unavailable";
  return WORDING.find(([, wording]) => wording.test(message))?.[0];
}

/**
 * When a limit ends that a message gives as "try again at 6:51 PM", on the clock of the process that wrote it.
 * The message drops the seconds, so this is the end of that minute.
 */
export function resetIn(message: string, nowMs: number, timezone: string | undefined): number | undefined {
  const parts = RESET.exec(message)?.groups;
  if (!parts) return undefined;
  let zone: string;
  try {
    zone = parseZone(timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone);
  } catch {
    return undefined;
  }
  const dayMs = parts.month
    ? Date.UTC(Number(parts.year), MONTHS.indexOf(parts.month.toLowerCase()), Number(parts.day))
    : Math.floor((nowMs + offsetSpanAt(zone, nowMs).offsetMs) / DAY_MS) * DAY_MS;
  const hour = Number(parts.hour) % 12 + (parts.half?.toLowerCase() === "p" ? 12 : 0);
  const resetsAt = instantOfReading(zone, dayMs + hour * HOUR_MS + Number(parts.minute) * MINUTE_MS) + MINUTE_MS;
  return resetsAt > nowMs ? resetsAt : undefined;
}
