// deno-lint-ignore no-control-regex
const CONTROL = /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;
const NAMED: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const ASCII = /^[ -~]*$/;

/** Spells out the characters that could steer a terminal or reorder a line. */
export function printable(text: string): string {
  return text.replace(CONTROL, (found) => NAMED[found] ?? `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Splits text into what a terminal draws as one character: a flag, or a base with its marks and joined emoji. */
function glyphsOf(text: string): string[] {
  return text.match(
    /\p{RI}{2}|.(?:[\p{M}\p{Emoji_Modifier}\u{e0020}-\u{e007f}]|\u200d\p{Extended_Pictographic})*/gsu,
  ) ?? [];
}

function glyphWidth(glyph: string): number {
  if (/^[\p{M}\p{Cf}]/u.test(glyph)) return 0;
  const eastAsian = /^[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6]/;
  return eastAsian.test(glyph) || /^[\p{Emoji_Presentation}\u{20000}-\u{3fffd}]|\ufe0f/u.test(glyph) ? 2 : 1;
}

/** How many columns printable text takes on a terminal. */
export function displayWidth(text: string): number {
  return ASCII.test(text) ? text.length : glyphsOf(text).reduce((sum, glyph) => sum + glyphWidth(glyph), 0);
}

/** Cuts printable text to a number of columns, ending it with an ellipsis. */
export function truncate(text: string, columns: number): string {
  if (displayWidth(text) <= columns) return text;
  let kept = "";
  for (const glyph of glyphsOf(text)) {
    if ((columns -= glyphWidth(glyph)) < 1) break;
    kept += glyph;
  }
  return `${kept}…`;
}
