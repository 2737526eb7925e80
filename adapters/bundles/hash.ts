import { createHash } from "node:crypto";
import { canonicalJson } from "../../core/canonical.ts";
import type { BundleFile } from "./file.ts";

const ROWS_AT_ONCE = 500;

/** Tells of a step of long work. */
export type Progress = (step: string) => void;

/** The order of RFC 8785, which no locale and no version of Unicode changes. */
const byCodeUnit = (a: string, b: string) => a < b ? -1 : Number(a > b);

/** SHA-256 of a bundle without its `hash`, written as compact JSON with the keys of every object in order. */
export function hashOf(file: BundleFile, progress: Progress, compare: typeof byCodeUnit = byCodeUnit): string {
  const hash = createHash("sha256");
  const writeObject = (keys: string[], writeValue: (key: string) => void) => {
    hash.update("{");
    keys.sort(compare).forEach((key, index) => {
      hash.update(`${index > 0 ? "," : ""}${JSON.stringify(key)}:`);
      writeValue(key);
    });
    hash.update("}");
  };
  const writeSection = (section: string) => {
    let [text, count] = ["[", 0];
    for (const row of file.rows(section)) {
      text += (count++ > 0 ? "," : "") + canonicalJson(row, compare);
      if (count % ROWS_AT_ONCE > 0 && text.length < 1e6) continue;
      hash.update(text);
      text = "";
      progress(`Hashing ${section}: ${count}`);
    }
    hash.update(`${text}]`);
  };
  const { hash: _claimed, ...header } = file.header;
  writeObject([...Object.keys(header), "data"], (key) => {
    if (key === "data") writeObject(file.sections, writeSection);
    else hash.update(canonicalJson(header[key], compare));
  });
  return hash.digest("hex");
}

/** Refuses a bundle that is not as it was written. */
export function checkHash(...[file, ...how]: Parameters<typeof hashOf>): void {
  if (typeof file.header.hash !== "string") throw new Error("it has no hash");
  if (hashOf(file, ...how) !== file.header.hash) {
    throw new Error("its hash does not match its content, so it was damaged or edited after the export");
  }
}
