import { newId, randomHex } from "../../core/ids.ts";

/** Every choice of one simulation, from one seed. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1);
  }

  below(bound: number): number {
    let bits = this.#state = this.#state + 0x9e3779b9 | 0;
    bits = Math.imul(bits ^ bits >>> 16, 0x21f0aaad);
    bits = Math.imul(bits ^ bits >>> 15, 0x735a2d97);
    return ((bits ^ bits >>> 15) >>> 0) % bound;
  }

  pick<T>(...choices: T[]): T {
    return choices[this.below(choices.length)];
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }
}

/** Makes the application's ids and tokens follow from the seed, until it is disposed. */
export function seedIds(seed: number): Disposable {
  const random = new Random(~seed);
  let refilled = false;
  crypto.getRandomValues = ((bytes) => {
    // Salts and nonces of other code must not use up the sequence.
    if (bytes.length < 1024) return Crypto.prototype.getRandomValues.call(crypto, bytes);
    for (let index = 0; index < bytes.length; index++) bytes[index] = random.below(256);
    refilled = true;
    return bytes;
  }) as typeof crypto.getRandomValues;
  while (!refilled) randomHex();
  newId(0);
  return { [Symbol.dispose]: () => void delete (crypto as Partial<Crypto>).getRandomValues };
}
