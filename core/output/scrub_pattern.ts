/** For each byte value, 1 if it belongs to the set. */
export type ByteSet = Uint8Array;

/** Between `min` and `max` bytes of a set, taken greedily and never given back. */
export interface Step {
  set: ByteSet;
  min: number;
  max: number;
}

/** The bytes to hide. With `tail`, so are all the bytes of that set that follow, however many. */
export interface Match {
  from: number;
  to: number;
  tail?: ByteSet;
}

/** The bytes do not fit the pattern. */
export const NO_MATCH = -1;
/** The bytes fit so far, and only later ones can decide. */
export const UNDECIDED = -2;
/** Either reason for having no match. */
export type Miss = typeof NO_MATCH | typeof UNDECIDED;

/** One shape of secret. */
export interface Rule {
  /** How every match begins. The first three steps take one byte each. */
  steps: readonly Step[];
  /** Decides about a candidate whose steps took the bytes from `start` to `end`. */
  resolve(scan: Scan, start: number, end: number): Match | Miss;
}

/** The bytes whose Latin-1 character the expression matches. */
export function byteSet(pattern: RegExp): ByteSet {
  return new Uint8Array(256).map((_, byte) => pattern.test(String.fromCharCode(byte)) ? 1 : 0);
}

/** A step of `min` to `max` bytes. */
export function run(set: ByteSet, min: number, max: number = min): Step {
  return { set, min, max };
}

const singleBytes: Step[] = [];

/** Steps for exactly this text. */
export function literal(text: string): Step[] {
  return Array.from(
    new TextEncoder().encode(text),
    (byte) => singleBytes[byte] ??= run(new Uint8Array(256).fill(1, byte, byte + 1), 1),
  );
}

/** Steps for this word in any letter case. */
export function anyCase(word: string): Step[] {
  return Array.from(word, (letter) => run(byteSet(new RegExp(letter, "i")), 1));
}

const LONG_RUN_BYTES = 64;

/** A stretch of a stream that rules are matched against. */
export class Scan {
  readonly bytes: Uint8Array;
  /** No more bytes will follow. */
  readonly isFinal: boolean;
  readonly #byteBefore: number;
  /** The last long run of each step. Without it, a prefix repeated inside a run would be quadratic. */
  #runs: Map<Step, [from: number, to: number]> | undefined;

  constructor(bytes: Uint8Array, byteBefore: number, isFinal: boolean) {
    this.bytes = bytes;
    this.#byteBefore = byteBefore;
    this.isFinal = isFinal;
  }

  /** The byte of the stream just before a position, or 0 at its start. */
  before(position: number): number {
    return position === 0 ? this.#byteBefore : this.bytes[position - 1]!;
  }

  /** The position after the steps, or a `Miss`. */
  follow(steps: readonly Step[], start: number): number {
    const { bytes } = this;
    let position = start;
    for (let index = 0; index < steps.length; index++) {
      const step = steps[index]!;
      const limit = Math.min(position + step.max, bytes.length);
      const end = step.max > LONG_RUN_BYTES
        ? this.#skipLong(step, position, limit)
        : this.skip(step.set, position, limit);
      if (end === bytes.length && end - position < step.max && !this.isFinal) return UNDECIDED;
      if (end - position < step.min) return NO_MATCH;
      position = end;
    }
    return position;
  }

  /** The first position from `start` whose byte is outside the set, or `limit`. */
  skip(set: ByteSet, start: number, limit: number): number {
    const { bytes } = this;
    let position = start;
    while (position < limit && set[bytes[position]!] === 1) position++;
    return position;
  }

  #skipLong(step: Step, start: number, limit: number): number {
    const known = this.#runs?.get(step);
    const resume = known && known[0] <= start && start < known[1] ? Math.min(known[1], limit) : start;
    const end = this.skip(step.set, resume, limit);
    if (end - start > LONG_RUN_BYTES) (this.#runs ??= new Map()).set(step, [start, end]);
    return end;
  }
}
