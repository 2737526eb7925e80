/**
 * Deno caches only the code that V8 compiles while loading, so every function that a command calls would be compiled
 * again on each start. V8 compiles a function while loading if it stands in parentheses. This puts them around the
 * functions that the quick commands are seen to call, which saves a fifth of their time.
 */

import { type Coverage, QUICK_COMMANDS, type Range, rehearse } from "./rehearse.ts";

/** Where the functions that ran lie in the bundle, in order of their start. */
function calledRanges(bundle: string, reports: Coverage[]): Range[] {
  // The first entry is the module itself, and V8 names its own initializers in angle brackets.
  const called = reports.filter(({ url }) => url.endsWith(bundle.slice(bundle.lastIndexOf("/"))))
    .flatMap(({ functions }) => functions.slice(1))
    .filter(({ functionName, ranges }) => ranges[0].count > 0 && !functionName.startsWith("<"));
  const distinct = new Map(called.map(({ ranges }) => [ranges[0].startOffset, ranges[0]]));
  return [...distinct.values()].sort((a, b) => a.startOffset - b.startOffset);
}

/**
 * Puts parentheses around the given functions of minified code. A declaration at the top level becomes a variable
 * ahead of all else, as hoisting would have it. Methods and inner declarations cannot take parentheses.
 */
export function parenthesize(code: string, ranges: readonly Omit<Range, "count">[]): string {
  const hoisted: string[] = [];
  let next = 0;
  function rewrite(from: number, to: number, isTopLevel: boolean): string {
    let result = "";
    while (next < ranges.length && ranges[next]!.startOffset < to) {
      const { startOffset, endOffset } = ranges[next++]!;
      result += code.slice(from, startOffset);
      from = endOffset;
      const text = rewrite(startOffset, endOffset, false);
      const name = /^(?:async )?function\b\*? ?([\w$]*)\(/.exec(text)?.[1];
      const isDeclaration = name && /^[;{}]?$/.test(code.charAt(startOffset - 1));
      const isExpression = !isDeclaration && (name !== undefined || /^(async ?)?(\(|[\w$]+=>)/.test(text));
      if (isDeclaration && isTopLevel) hoisted.push(`var ${name}=(${text});`);
      else result += isExpression ? `(${text})` : text;
    }
    return result + code.slice(from, to);
  }
  const body = rewrite(0, code.length, true);
  return hoisted.join("") + body;
}

/** The minifier leaves other characters in patterns, and one makes V8 convert the whole source to two-byte text. */
function inAscii(code: string): string {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Rewrites the CLI's bundle so that the code of its quick commands is cached, working in `scratch`. */
export async function compileQuickCommandsEagerly(bundle: string, scratch: string): Promise<void> {
  const calls = QUICK_COMMANDS.map((args) => ["--no-config", "--no-lock", bundle, ...args]);
  const ranges = calledRanges(bundle, await rehearse(scratch, calls));
  await Deno.writeTextFile(bundle, inAscii(parenthesize(await Deno.readTextFile(bundle), ranges)));
  await rehearse(scratch, calls.slice(0, 1));
}
