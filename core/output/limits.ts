/** An attempt keeps this much of the start of its output. */
export const OUTPUT_HEAD_BYTES = 5 * 1024 * 1024;

/** An attempt keeps this much of the end of its output. */
export const OUTPUT_TAIL_BYTES = 5 * 1024 * 1024;

/** A piece of output. `offset` counts the bytes of both streams before it, so a jump shows what was dropped. */
export interface OutputChunk {
  offset: number;
  stream: "stdout" | "stderr";
  bytes: Uint8Array;
}
