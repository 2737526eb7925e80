/** This machine's zone. An empty `TZ` means UTC, but the runtime reports it under a name that no database has. */
export function localZone(): string {
  // Node has no Temporal, and Intl is slow to start.
  const zone = globalThis.Temporal?.Now.timeZoneId() ?? new Intl.DateTimeFormat().resolvedOptions().timeZone;
  return zone.replace("Etc/Unknown", "UTC");
}
