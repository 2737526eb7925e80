import type { Line, Span } from "../command.ts";
import { printable } from "./text.ts";

const STYLE_CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

/**
 * Writes all the bytes, and resolves false when the reader has gone, as `head` does. A blocking write starts sooner,
 * but a slow reader would stall any job that this process runs meanwhile.
 */
export async function writeBytes(stream: "stdout" | "stderr", bytes: Uint8Array, blocking = false): Promise<boolean> {
  try {
    while (bytes.length > 0) bytes = bytes.subarray(await Deno[stream][blocking ? "writeSync" : "write"](bytes));
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.BrokenPipe) return false;
    throw error;
  }
}

const writeText = (text: string) => writeBytes("stdout", new TextEncoder().encode(text), true);

/** Prints a value as JSON. The control characters that JSON allows raw are escaped too. */
export function printJson(value: unknown): Promise<boolean> {
  const escape = (character: string) => `\\u00${character.charCodeAt(0).toString(16)}`;
  return writeText(`${JSON.stringify(value, null, 2).replace(/[\x7f-\x9f]/g, escape)}\n`);
}

/** Lines for people: all text is escaped here, and styled only on a terminal. */
export function renderLines(lines: Line[]): string[] {
  const styled = Deno.stdout.isTerminal() && !Deno.noColor && Deno.env.get("TERM") !== "dumb";
  const render = (span: string | Span): string => {
    if (typeof span === "string") return printable(span);
    const text = printable(span.text);
    return styled && span.style ? `\x1b[${STYLE_CODES[span.style]}m${text}\x1b[0m` : text;
  };
  return lines.map((line) => [line].flat().map(render).join("").trimEnd());
}

/** Prints lines for people. */
export function printLines(lines: Line[]): Promise<boolean> {
  return writeText(renderLines(lines).map((line) => `${line}\n`).join(""));
}

/** Prints one line on stderr. */
export function report(line: string): void {
  console.error(printable(line));
}

/** Prints a warning on stderr. */
export function warn(message: string): void {
  report(`warning: ${message}`);
}
