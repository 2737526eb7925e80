/** The platforms that get a compiled binary, each with the name that Homebrew gives its system and processor. */
export const TARGETS = {
  "x86_64-unknown-linux-gnu": { system: "linux", processor: "intel" },
  "aarch64-unknown-linux-gnu": { system: "linux", processor: "arm" },
  "x86_64-apple-darwin": { system: "macos", processor: "intel" },
  "aarch64-apple-darwin": { system: "macos", processor: "arm" },
} as const;
