import type * as z from "zod/mini";
import { MODULES } from "./capabilities.generated.ts";
import type { Capability } from "./capability.ts";

/** The name of a capability. */
export type CapabilityName = keyof typeof MODULES;

type Definition<N extends CapabilityName> = Awaited<ReturnType<typeof MODULES[N]>> extends
  Record<N, infer C extends Capability> ? C : never;

/** What a caller passes to a capability. */
export type InputOf<N extends CapabilityName> = z.input<ReturnType<Definition<N>["input"]>>;

/** What a capability answers. */
export type OutputOf<N extends CapabilityName> = z.output<ReturnType<Definition<N>["output"]>>;

/** Every capability's name. */
export const CAPABILITY_NAMES = Object.keys(MODULES) as CapabilityName[];

/** Loads one capability's definition. */
export async function loadCapability(name: CapabilityName): Promise<Capability> {
  const module: Partial<Record<CapabilityName, Capability>> = await MODULES[name]();
  return module[name]!;
}
