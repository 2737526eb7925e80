import { type Match, type Miss, NO_MATCH, type Rule, type Scan, UNDECIDED } from "./scrub_pattern.ts";

const GROUPS = 16;
const ALL_GROUPS = 2 ** GROUPS - 1;

/** Finds where rules may match while looking at each pair of bytes once. Rules share 16 groups, one bit each. */
export class RuleIndex {
  readonly #groups: Rule[][] = Array.from({ length: GROUPS }, () => []);
  /** For each of a match's first three bytes, the groups that allow a value there. */
  readonly #allowed = [new Int32Array(256), new Int32Array(256), new Int32Array(256)] as const;
  /** For the two bytes of a pair: low bits for a match that starts at the pair, high bits for one byte earlier. */
  readonly #left: Int32Array;
  readonly #right: Int32Array;

  constructor(rules: readonly Rule[]) {
    rules.forEach((rule, number) => {
      this.#groups[number % GROUPS]!.push(rule);
      this.#allowed.forEach((table, depth) => {
        const set = rule.steps[depth]?.set;
        for (let byte = 0; byte < 256; byte++) if (!set || set[byte]) table[byte]! |= 1 << (number % GROUPS);
      });
    });
    const [first, second, third] = this.#allowed;
    this.#left = first.map((groups, byte) => groups | second[byte]! << GROUPS);
    this.#right = second.map((groups, byte) => groups | third[byte]! << GROUPS);
  }

  /** The first position from `start` where a match may begin, or the length. */
  nextCandidate(bytes: Uint8Array, start: number): number {
    const left = this.#left, right = this.#right;
    const last = bytes.length - 1;
    let pair = start + 1;
    for (; pair < last; pair += 2) {
      if ((left[bytes[pair]!]! & right[bytes[pair + 1]!]!) === 0) continue;
      if (this.#groupsAt(bytes, pair - 1) !== 0) return pair - 1;
      if (this.#groupsAt(bytes, pair) !== 0) return pair;
    }
    let position = pair - 1;
    while (position <= last && this.#groupsAt(bytes, position) === 0) position++;
    return position;
  }

  /** What to hide for the rules that begin at `start`: all that any of them would. */
  match(scan: Scan, start: number): Match | Miss {
    let all: Match | undefined;
    for (let groups = this.#groupsAt(scan.bytes, start); groups !== 0; groups &= groups - 1) {
      for (const rule of this.#groups[31 - Math.clz32(groups & -groups)]!) {
        const end = scan.follow(rule.steps, start);
        const match = end < 0 ? end as Miss : rule.resolve(scan, start, end);
        if (match === UNDECIDED) return UNDECIDED;
        if (match === NO_MATCH) continue;
        all = all ? { from: Math.min(all.from, match.from), to: Math.max(all.to, match.to), tail: all.tail } : match;
      }
    }
    return all ?? NO_MATCH;
  }

  #groupsAt(bytes: Uint8Array, position: number): number {
    const allowed = this.#allowed;
    return allowed[0][bytes[position]!]! &
      (position + 1 < bytes.length ? allowed[1][bytes[position + 1]!]! : ALL_GROUPS) &
      (position + 2 < bytes.length ? allowed[2][bytes[position + 2]!]! : ALL_GROUPS);
  }
}
