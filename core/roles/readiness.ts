/** The build rewrites this text, and only if every gate has passed on its commit. */
const STAMP: string = "readiness=unproven";

/** The readiness of this build. No setting changes it. */
export const READINESS = STAMP.split("=")[1] as "unproven" | "tested";
