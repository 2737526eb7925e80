import { CANONICAL } from "../identities.ts";
import type { Expectation, Finding } from "./schemas.ts";

/** The task that asks someone to deal with a finding. */
export function taskOf(finding: Finding): NonNullable<Expectation["recommendedTask"]> {
  const { kind, title, message, loop, runId, severity, classification, fingerprint } = finding;
  const lines = [
    message,
    loop && `Loop: ${loop.name} (${loop.id})`,
    loop?.cwd && `Directory: ${loop.cwd}`,
    runId
      ? `See: loops logs ${runId}`
      : loop && `See: loops ${loop.id.startsWith("route:") ? "routes list" : `show ${loop.id}`}`,
  ];
  return {
    title,
    description: lines.filter(Boolean).join("\n"),
    priority: severity,
    tags: [CANONICAL.taskTag, ...kind === "hygiene" ? [kind] : ["loop-health", classification ?? kind]],
    dedupeKey: fingerprint,
  };
}

/**
 * The next `count` findings after the last one filed, in order of fingerprint and round again. Each has its turn,
 * however many there are and whether or not that last one is still among them.
 */
export function rotate(findings: readonly Finding[], lastFingerprint: string | undefined, count: number): Finding[] {
  const ordered = findings.toSorted((a, b) => a.fingerprint < b.fingerprint ? -1 : 1);
  const start = Math.max(0, ordered.findIndex(({ fingerprint }) => fingerprint > (lastFingerprint ?? "")));
  return [...ordered.slice(start), ...ordered.slice(0, start)].slice(0, count);
}
