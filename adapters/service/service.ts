/** A long-running role, as a service manager needs to know it. */
export interface Service {
  role: "daemon" | "runner";
  /** The installed executable, then its arguments. */
  argv: string[];
  envFile: string;
  /** How long a stop may take before the manager kills what is left. */
  stopMs: number;
  /** Whom a system service runs as. Unset for a user's own service. */
  user?: string;
}

/** Which service, and whose. */
export interface Placement {
  role: Service["role"];
  system: boolean;
  home: string;
  configHome: string;
}

/** One service manager. */
export interface Manager {
  directory(placement: Placement): string;
  fileName(role: Service["role"]): string;
  render(service: Service, placement: Placement): string;
  /** The commands that start the service, now and at boot. */
  enable(placement: Placement, path: string): string[][];
  disable(placement: Placement, path: string): string[][];
}
