import {
  anyCase,
  type ByteSet,
  byteSet,
  literal,
  type Match,
  type Miss,
  NO_MATCH,
  type Rule,
  run,
  type Scan,
  type Step,
  UNDECIDED,
} from "./scrub_pattern.ts";

const DASH = 0x2d, COLON = 0x3a, AT = 0x40;
/** Room for a 16,384-bit RSA key. It is also the most that a header without a key can hold back. */
const MAX_PEM_BYTES = 16 * 1024;

/** Comparing a longer value afresh at each place would be quadratic where the text nearly holds it. */
const LONG_VALUE_LENGTH = 128;

/** Every known shape starts with one of these, so a text without any needs no scan. */
export const SHAPE_START = /sk-|gh._|github_pat_|glpat-|xox|AKIA|AIza|hasna_loops_|eyJ|authorization|:\/\/|-----BEGIN/i;

/** The shapes of secrets that are hidden whatever the environment holds. */
export function knownShapes(): Rule[] {
  const word = byteSet(/[\w-]/), alphanumeric = byteSet(/[A-Za-z0-9]/), upper = byteSet(/[A-Z0-9]/);
  const dot = literal(".");
  // Word boundaries would miss a token after an escape such as \n or a colour code. A vowel marks "task-" and "disk-".
  const vowel = byteSet(/[aeiou]/);
  return [
    ...["sk-ant-", "sk-proj-", "sk-or-"].map((prefix) => token([...literal(prefix), run(word, 8)], word, vowel)),
    token([...literal("gh"), run(byteSet(/[pousr]/), 1), ...literal("_"), run(alphanumeric, 16)], alphanumeric),
    token([...literal("github_pat_"), run(word, 16)], word),
    token([...literal("glpat-"), run(word, 16)], word),
    token([...literal("xox"), run(byteSet(/[a-z]/), 1), ...literal("-"), run(word, 8)], word),
    // These two prefixes also turn up inside base64.
    token([...literal("AKIA"), run(upper, 16)], upper, upper),
    token([...literal("AIza"), run(word, 30)], word, upper),
    token([...literal("hasna_loops_"), run(word, 1, 4096), ...dot, run(word, 16)], word),
    token([...literal("eyJ"), run(word, 7, 8192), ...dot, run(word, 2, 32768), ...dot], word),
    authorization(),
    urlPassword(),
    privateKey(),
  ];
}

/** A rule for exactly this text. */
export function exactValue(value: string): Rule {
  if (value.length <= LONG_VALUE_LENGTH) return token(literal(value));
  const bytes = new TextEncoder().encode(value);
  const overlaps = new Int32Array(bytes.length);
  const inItself = prefixMatcher(bytes, overlaps, bytes);
  for (let at = 1; at < bytes.length; at++) overlaps[at] = inItself(at);
  const matchers = new WeakMap<Scan, (start: number) => number>();
  return {
    steps: literal(value.slice(0, 4)).slice(0, 3),
    resolve(scan, from): Match | Miss {
      if (!matchers.has(scan)) matchers.set(scan, prefixMatcher(bytes, overlaps, scan.bytes));
      const to = from + matchers.get(scan)!(from);
      if (to - from === bytes.length) return { from, to };
      return to === scan.bytes.length && !scan.isFinal ? UNDECIDED : NO_MATCH;
    },
  };
}

/**
 * Says how much of `value` stands at each of a rising series of places in `text`, in linear time overall (the Z
 * algorithm). `overlaps` holds the same for the places in `value` itself.
 */
function prefixMatcher(value: Uint8Array, overlaps: Int32Array, text: Uint8Array): (start: number) => number {
  let from = 0, to = 0;
  return (start) => {
    let length = start > from && start < to ? Math.min(overlaps[start - from]!, to - start) : 0;
    while (length < value.length && text[start + length] === value[length]) length++;
    if (start + length > to) [from, to] = [start, start + length];
    return length;
  };
}

function token(steps: Step[], tail?: ByteSet, notAfter?: ByteSet): Rule {
  return { steps, resolve: (scan, from, to) => notAfter?.[scan.before(from)] ? NO_MATCH : { from, to, tail } };
}

function authorization(): Rule {
  const credential = byteSet(/[^\0- "'`,;<>\\()[\]{}\x7f-\xff]/);
  const schemes = ["bearer", "basic"].map((
    name,
  ) => [...anyCase(name), run(byteSet(/[ \t]/), 1, 8), run(credential, 1)]);
  return {
    steps: [...anyCase("authorization"), run(byteSet(/[ \t:=>"'\\[\]]/), 1, 12)],
    resolve(scan, _start, end): Match | Miss {
      const ends = schemes.map((steps) => scan.follow(steps, end));
      const to = Math.max(...ends);
      if (to >= 0) return { from: to - 1, to, tail: credential };
      return ends.includes(UNDECIDED) ? UNDECIDED : NO_MATCH;
    },
  };
}

function urlPassword(): Rule {
  const user = byteSet(/[^\0- /:"<>\\`[\]\x7f]/), rest = byteSet(/[^\0- /"<>\\`\x7f]/);
  return {
    steps: [...literal("://"), run(user, 0, 256), ...literal(":"), run(rest, 2, 4096)],
    resolve({ bytes }, start, end): Match | Miss {
      const from = bytes.indexOf(COLON, start + 1) + 1;
      // A password may itself hold an @, so the host begins after the last one.
      const length = bytes.subarray(from, end).lastIndexOf(AT);
      return length > 0 ? { from, to: from + length } : NO_MATCH;
    },
  };
}

function privateKey(): Rule {
  const label = [run(byteSet(/[A-Z0-9 ]/), 1, 40), ...literal("-----")];
  const begin = literal("-----BEGIN "), footer = [...literal("-----END "), ...label];
  const keyLine = [run(byteSet(/[\s\\rn]/), 0, 32), run(byteSet(/[A-Za-z0-9+/=]/), 16, MAX_PEM_BYTES)];
  return {
    steps: [...begin, ...label],
    resolve(scan, from, headerEnd): Match | Miss {
      if (!String.fromCharCode(...scan.bytes.subarray(from, headerEnd)).includes("PRIVATE KEY")) return NO_MATCH;
      const window = scan.bytes.subarray(0, headerEnd + MAX_PEM_BYTES);
      let dash = window.indexOf(DASH, headerEnd);
      for (; dash >= 0; dash = window.indexOf(DASH, dash + 1)) {
        const to = scan.follow(footer, dash), next = scan.follow(begin, dash);
        if (to >= 0) return { from, to };
        if (to === UNDECIDED || next === UNDECIDED) return UNDECIDED;
        if (next >= 0) break;
      }
      if (dash < 0 && !scan.isFinal && window.length < headerEnd + MAX_PEM_BYTES) return UNDECIDED;
      // The key was cut short, or the header only mentioned: what looks like key lines goes, and other output stays.
      let to = headerEnd;
      while (to < window.length) {
        const lineEnd = scan.follow(keyLine, to);
        if (lineEnd === UNDECIDED) return UNDECIDED;
        if (lineEnd === NO_MATCH) break;
        to = lineEnd;
      }
      return { from, to };
    },
  };
}
