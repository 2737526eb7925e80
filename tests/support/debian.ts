import assert from "node:assert/strict";

const succeeds = async (program: string, args: string[], env = {}) =>
  (await new Deno.Command(program, { args, env }).output()).success;

/** Makes sure that `program` is on `PATH`. As root, installs the Debian package that has it. */
export async function needProgram(program: string, debianPackage = program): Promise<void> {
  if (await succeeds("sh", ["-c", 'command -v "$0"', program])) return;
  const install = `apt-get update && apt-get install -y --no-install-recommends ${debianPackage}`;
  assert.equal(Deno.uid(), 0, `The tests need ${program}. Install it with: sudo sh -c '${install}'`);
  // Test files run in parallel, and apt does not wait for itself.
  const args = ["/run/lock/loops-test-apt", "sh", "-c", install];
  assert.ok(await succeeds("flock", args, { DEBIAN_FRONTEND: "noninteractive" }), `Cannot run: ${install}`);
}
