import type { OutputChunk } from "../../core/output/limits.ts";

const EMPTY = new Uint8Array(0);

/** The newest bytes of two interleaved streams, in memory that does not depend on how they were split into writes. */
export class OutputRing {
  /** How many bytes are held. */
  length = 0;
  readonly #limitBytes: number;
  /** The position in the whole output of the oldest byte. */
  #offset: number;
  #start = 0;
  #bytes = EMPTY;
  /** For each byte, 1 if it came from stderr. Absent while none did. */
  #marks: Uint8Array | undefined;

  constructor(offset: number, limitBytes: number) {
    this.#offset = offset;
    this.#limitBytes = limitBytes;
  }

  /** Copies the bytes in, dropping the oldest beyond the limit. */
  write(stream: OutputChunk["stream"], bytes: Uint8Array): void {
    this.#reserve(Math.min(this.length + bytes.length, this.#limitBytes));
    const size = this.#bytes.length;
    if (stream === "stderr") this.#marks ??= new Uint8Array(size);
    for (let done = 0; done < bytes.length;) {
      const at = (this.#start + this.length) % size;
      const count = Math.min(bytes.length - done, size - at);
      this.#bytes.set(count === bytes.length ? bytes : bytes.subarray(done, done + count), at);
      this.#marks?.fill(stream === "stderr" ? 1 : 0, at, at + count);
      this.length += count;
      if (this.length > size) this.#drop(this.length - size);
      done += count;
    }
  }

  /** Removes the oldest bytes, as far as they are of one stream. The ring must not be empty. */
  shift(maxBytes: number): OutputChunk {
    const mark = this.#marks?.[this.#start] ?? 0;
    let count = Math.min(maxBytes, this.length);
    if (this.#marks) {
      const [first, second] = this.#parts(this.#marks, count);
      const change = first.indexOf(1 - mark);
      const laterChange = change < 0 ? second.indexOf(1 - mark) : -1;
      if (change >= 0) count = change;
      else if (laterChange >= 0) count = first.length + laterChange;
    }
    const bytes = this.#copy(this.#bytes, count, count);
    const chunk: OutputChunk = { offset: this.#offset, stream: mark ? "stderr" : "stdout", bytes };
    this.#drop(count);
    if (this.length === 0) {
      // A job that had one burst of output does not keep the memory for the rest of its life.
      this.#bytes = EMPTY;
      this.#marks = undefined;
      this.#start = 0;
    }
    return chunk;
  }

  #drop(count: number): void {
    this.#start = (this.#start + count) % this.#bytes.length;
    this.#offset += count;
    this.length -= count;
  }

  #reserve(neededBytes: number): void {
    if (neededBytes <= this.#bytes.length) return;
    const size = Math.min(Math.max(neededBytes, this.#bytes.length * 4), this.#limitBytes);
    this.#bytes = this.#copy(this.#bytes, this.length, size);
    this.#marks &&= this.#copy(this.#marks, this.length, size);
    this.#start = 0;
  }

  /** The oldest `count` entries: up to the end of the array, and on from its beginning. */
  #parts(array: Uint8Array, count: number): [Uint8Array, Uint8Array] {
    const first = array.subarray(this.#start, this.#start + count);
    return [first, array.subarray(0, count - first.length)];
  }

  #copy(array: Uint8Array, count: number, size: number): Uint8Array<ArrayBuffer> {
    const [first, second] = this.#parts(array, count);
    const copy = new Uint8Array(size);
    copy.set(first);
    copy.set(second, first.length);
    return copy;
  }
}
