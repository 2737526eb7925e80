const BURST_SECONDS = 2;

/** Past this many keys, the one unused for longest is forgotten, which only refills its bucket. */
const MAX_KEYS = 10_000;

/** A token bucket for each key. The function takes a token and answers 0, or else the milliseconds until there is one. */
export function rateLimiter(perSecond: number): (key: string, nowMs: number) => number {
  const capacity = Math.max(1, perSecond * BURST_SECONDS);
  const buckets = new Map<string, { tokens: number; atMs: number }>();
  return (key, nowMs) => {
    const last = buckets.get(key);
    const tokens = last ? Math.min(capacity, last.tokens + (nowMs - last.atMs) * perSecond / 1000) : capacity;
    buckets.delete(key);
    buckets.set(key, { tokens: tokens < 1 ? tokens : tokens - 1, atMs: nowMs });
    if (buckets.size > MAX_KEYS) buckets.delete(buckets.keys().next().value!);
    return tokens < 1 ? (1 - tokens) * 1000 / perSecond : 0;
  };
}
