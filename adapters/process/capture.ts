import { OUTPUT_HEAD_BYTES, OUTPUT_TAIL_BYTES, type OutputChunk } from "../../core/output/limits.ts";
import { createScrubber, type Scrubber } from "../../core/output/scrub.ts";
import { OutputRing } from "./output_ring.ts";

type Stream = OutputChunk["stream"];

const MAX_CHUNK_BYTES = 256 * 1024;
/** Streams that alternate byte by byte would otherwise turn one megabyte into a million objects. */
const MAX_CHUNKS_PER_TAKE = 4096;

/** Scrubs a job's output and holds its head and its newest tail until they are taken. */
export class OutputCapture {
  readonly #secrets: () => readonly string[];
  readonly #scrubbers: Partial<Record<Stream, Scrubber>> = {};
  readonly #totals = { stdout: 0, stderr: 0 };
  readonly #head = new OutputRing(0, OUTPUT_HEAD_BYTES);
  readonly #tail = new OutputRing(OUTPUT_HEAD_BYTES, OUTPUT_TAIL_BYTES);

  /** `secrets` is called only if the job prints something. */
  constructor(secrets: () => readonly string[]) {
    this.#secrets = secrets;
  }

  /** The bytes that wait to be taken. */
  get pendingBytes(): number {
    return this.#head.length + this.#tail.length;
  }

  /** All of stdout after scrubbing, dropped bytes included. */
  get stdoutBytes(): number {
    return this.#totals.stdout;
  }

  /** All of stderr after scrubbing, dropped bytes included. */
  get stderrBytes(): number {
    return this.#totals.stderr;
  }

  /** Copies what it keeps, so the caller may reuse `bytes`. */
  write(stream: Stream, bytes: Uint8Array): void {
    this.#keep(stream, (this.#scrubbers[stream] ??= createScrubber(this.#secrets())).push(bytes));
  }

  /** Releases the bytes that were held back in case they began a secret. */
  end(): void {
    for (const stream of ["stdout", "stderr"] as const) {
      const scrubber = this.#scrubbers[stream];
      if (scrubber) this.#keep(stream, scrubber.end());
    }
  }

  /** Removes the oldest chunks, up to `maxBytes` and 4,096 chunks: call it until `pendingBytes` is 0 to get all. */
  take(maxBytes: number): OutputChunk[] {
    const chunks: OutputChunk[] = [];
    for (let leftBytes = maxBytes; leftBytes >= 1 && this.pendingBytes > 0 && chunks.length < MAX_CHUNKS_PER_TAKE;) {
      const chunk = (this.#head.length > 0 ? this.#head : this.#tail).shift(Math.min(leftBytes, MAX_CHUNK_BYTES));
      chunks.push(chunk);
      leftBytes -= chunk.bytes.length;
    }
    return chunks;
  }

  #keep(stream: Stream, bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    const headRoom = OUTPUT_HEAD_BYTES - this.#totals.stdout - this.#totals.stderr;
    this.#totals[stream] += bytes.length;
    if (headRoom > 0) this.#head.write(stream, bytes.subarray(0, headRoom));
    if (headRoom < bytes.length) this.#tail.write(stream, headRoom > 0 ? bytes.subarray(headRoom) : bytes);
  }
}
