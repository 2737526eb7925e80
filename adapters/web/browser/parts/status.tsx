import { capitalized } from "../format.ts";
import { Icon, type IconName } from "./icon.tsx";

export type Tone = "good" | "bad" | "busy" | "warn" | "quiet";

const LOOKS: [Tone, IconName, string[]][] = [
  ["good", "check", ["succeeded", "delivered", "online"]],
  ["good", "clock", ["scheduled", "active"]],
  ["bad", "cross", ["failed", "failing", "timed_out", "abandoned", "dead_letter"]],
  ["bad", "slash", ["offline"]],
  ["busy", "spinner", ["running"]],
  ["busy", "clock", ["queued", "admitted"]],
  ["warn", "person", ["waiting"]],
  ["warn", "paused", ["paused", "held"]],
  ["warn", "clock", ["deferred", "retrying"]],
  ["warn", "dash", ["skipped"]],
  ["quiet", "slash", ["cancelled"]],
  ["quiet", "dash", ["ended", "stopped", "expired", "archived"]],
];

/** Every status has a shape as well as a colour. */
export function lookOf(status: string): { tone: Tone; icon: IconName } {
  const [tone, icon] = LOOKS.find(([, , statuses]) => statuses.includes(status)) ?? ["quiet", "ring"];
  return { tone, icon };
}

/** A status in words, with its shape. */
export function Status({ status, label, pill }: { status: string; label?: string; pill?: boolean }) {
  const { tone, icon } = lookOf(status);
  return (
    <span class={`status ${tone}${pill ? " pill" : ""}`}>
      <Icon name={icon} />
      {label ?? capitalized(status)}
    </span>
  );
}

/** A status by its shape alone, named for screen readers and on hover. */
export function StatusMark({ status }: { status: string }) {
  const { tone, icon } = lookOf(status);
  return (
    <span class={`status ${tone}`} role="img" aria-label={capitalized(status)} title={capitalized(status)}>
      <Icon name={icon} />
    </span>
  );
}
