import { LoopsError } from "../../sdk/sdk.ts";

/** A symbol of Loops 0.4 that can be imported, but throws `USAGE_ERROR` when it is called, constructed or read. */
export interface Removed {
  (...args: never[]): never;
  new (...args: never[]): never;
}

/** Stands in for a function, class or constant that has ended. */
export function removed(name: string, replacement: string): Removed {
  const refuse = () => {
    throw new LoopsError("USAGE_ERROR", `Cannot use ${name}, which ended with Loops 0.4: use ${replacement}`);
  };
  // Test runners and module loaders look at symbols, `then` and the like on every export.
  const isProbe = (key: string | symbol) =>
    key !== Symbol.iterator && key !== Symbol.toPrimitive &&
    (typeof key === "symbol" || /^(then|name|[_$].*)$/.test(key));
  const get = (target: object, key: string | symbol) => isProbe(key) ? Reflect.get(target, key) : refuse();
  return new Proxy(class {}, { apply: refuse, construct: refuse, get }) as unknown as Removed;
}
