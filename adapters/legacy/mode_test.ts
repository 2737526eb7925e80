import assert from "node:assert/strict";
import { resolveRole } from "../../core/roles/resolve.ts";
import { assertRefused, requestFor, ROWS, SECRET, VALUES } from "../../tests/support/role-matrix.ts";
import { resolveRoleWithLegacyMode } from "./mode.ts";

const VARIABLE = "HASNA_LOOPS_STORAGE_MODE";

const ACCEPTED = {
  "": Object.keys(ROWS),
  "local": ["embedded_client", "embedded_daemon"],
  "LOCAL\r": ["embedded_client", "embedded_daemon"],
  "self_hosted": ["remote_client", "server"],
  "cloud": ["remote_client"],
  "self-hosted": [],
  "constructor": [],
  [SECRET]: [],
};

for (const [mode, kinds] of Object.entries(ACCEPTED)) {
  Deno.test(`storage mode ${JSON.stringify(mode)} is accepted by ${kinds.join(", ") || "no role"}`, () => {
    for (const kind of Object.keys(ROWS)) {
      for (const fields of [{}, { authority: undefined }]) {
        const resolve = () => resolveRoleWithLegacyMode(requestFor(kind, { [VARIABLE]: mode }, fields));
        if (kinds.includes(kind)) assert.deepEqual(resolve(), resolveRole(requestFor(kind)));
        else assertRefused(resolve, VARIABLE, "unset it");
      }
    }
  });
}

Deno.test("a storage mode excuses no missing or conflicting variable", () => {
  for (const mode of ["local", "self_hosted", "cloud"]) {
    for (const [kind, { needs, allows }] of Object.entries(ROWS)) {
      for (const name of Object.keys(VALUES).filter((name) => !allows.includes(name))) {
        const env = { [VARIABLE]: mode, [name]: needs.includes(name) ? undefined : VALUES[name] };
        assertRefused(() => resolveRoleWithLegacyMode(requestFor(kind, env, { authority: undefined })), name);
      }
    }
  }
});
