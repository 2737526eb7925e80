const UNITS = [["d", 86_400_000], ["h", 3_600_000], ["m", 60_000], ["s", 1000]] as const;

/** A span in its two largest units, for people: `2h5m`, `3d`, `450ms`. */
export function roughDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  const rounded = Math.round(ms / 1000) * 1000;
  const index = UNITS.findIndex(([, size]) => rounded >= size);
  const [[unit, size], smaller] = [UNITS[index]!, UNITS[index + 1]];
  const rest = smaller ? Math.floor((rounded % size) / smaller[1]) : 0;
  return `${Math.floor(rounded / size)}${unit}${rest > 0 ? `${rest}${smaller![0]}` : ""}`;
}

/** `in 5m`, `2h5m ago` or `just now`. */
export function relativeTime(ms: number, now: number): string {
  if (ms > now) return `in ${roughDuration(Math.max(ms - now, 1000))}`;
  return now - ms < 1000 ? "just now" : `${roughDuration(now - ms)} ago`;
}
