const SEQUENCE_LIMIT = 0x10000;
const entropy = new Uint8Array(8 * 256);
let entropyUsed = entropy.length;
let lastMs = -1;
let sequence = 0;

/** 16 random hex digits. */
export function randomHex(): string {
  if (entropyUsed === entropy.length) {
    crypto.getRandomValues(entropy);
    entropyUsed = 0;
  }
  return entropy.subarray(entropyUsed, entropyUsed += 8).toHex();
}

/**
 * 32 hex digits: 12 of time, 4 that count up within a millisecond, 16 random. Ids therefore sort in order of
 * creation, and their first 16 digits almost always name one record.
 */
export function newId(nowMs: number): string {
  const random = randomHex();
  sequence = nowMs === lastMs ? (sequence + 1) % SEQUENCE_LIMIT : parseInt(randomHex().slice(0, 4), 16) >> 1;
  lastMs = nowMs;
  return firstIdAt(nowMs) + sequence.toString(16).padStart(4, "0") + random;
}

/** Sorts before every id made at or after `ms`, and after every earlier one. */
export function firstIdAt(ms: number): string {
  return Math.max(0, ms).toString(16).padStart(12, "0");
}

/** When an id was made. */
export function timeOfId(id: string): number {
  return parseInt(id.slice(0, 12), 16);
}

/** Whether `text` is long enough and shaped right to be looked up as the start of an id. */
export function isIdPrefix(text: string): boolean {
  return /^[0-9a-f]{4,32}$/.test(text);
}
