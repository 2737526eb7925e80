import { LoopsError } from "../errors.ts";

const PREFIX = "hasna_loops_";
const SHAPE = /^(hasna_([a-z0-9-]+)_([\w-]+))\.([\w-]+)$/;
const MAX_TOKEN_LENGTH = 4096;
const BASE64URL = { alphabet: "base64url", omitPadding: true } as const;

/** What a key says of itself. Times are in seconds. */
export interface Claims {
  v: 1;
  kid: string;
  app: "loops";
  scopes: string[];
  iat: number;
  exp: number | null;
  agent?: string;
}

const encoder = new TextEncoder();
let imported: { signingKey: string; key: Promise<CryptoKey> } | undefined;

async function signatureOf(text: string, signingKey: string): Promise<string> {
  if (imported?.signingKey !== signingKey) {
    const algorithm = { name: "HMAC", hash: "SHA-256" };
    imported = {
      signingKey,
      key: crypto.subtle.importKey("raw", encoder.encode(signingKey), algorithm, false, ["sign"]),
    };
  }
  return new Uint8Array(await crypto.subtle.sign("HMAC", await imported.key, encoder.encode(text))).toBase64(BASE64URL);
}

/** Takes the same time wherever the texts differ. */
function matches(expected: string, given: string): boolean {
  let difference = expected.length ^ given.length;
  for (let at = 0; at < expected.length; at++) difference |= expected.charCodeAt(at) ^ given.charCodeAt(at);
  return difference === 0;
}

function decodeBody(body: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(new TextDecoder().decode(Uint8Array.fromBase64(body, BASE64URL)));
  } catch {
    return undefined;
  }
}

/** The error for a key that is not accepted. */
export function keyRefused(code: LoopsError["code"], cause: string): LoopsError {
  return new LoopsError(code, `Cannot accept the API key: ${cause}`);
}

/** The key that carries these claims. */
export async function signToken(claims: Claims, signingKey: string): Promise<string> {
  const text = PREFIX + encoder.encode(JSON.stringify(claims)).toBase64(BASE64URL);
  return `${text}.${await signatureOf(text, signingKey)}`;
}

/** The claims of a key that was signed with `signingKey`. Throws for any other text. */
export async function verifyToken(token: string, signingKey: string): Promise<Claims> {
  const [, signed, app, body, signature] = token.length <= MAX_TOKEN_LENGTH && SHAPE.exec(token) || [];
  const claims = body ? decodeBody(body) : undefined;
  if (
    typeof claims?.kid !== "string" || typeof claims.iat !== "number" || !Array.isArray(claims.scopes) ||
    (claims.exp !== null && typeof claims.exp !== "number")
  ) throw keyRefused("MALFORMED", `it does not have the form ${PREFIX}BODY.SIGNATURE`);
  if (claims.v !== 1) throw keyRefused("UNSUPPORTED_VERSION", "its format is not version 1");
  if (app !== "loops" || claims.app !== app) throw keyRefused("APP_MISMATCH", "it is for another application");
  if (!matches(await signatureOf(signed!, signingKey), signature!)) {
    throw keyRefused("BAD_SIGNATURE", "it was not signed with this server's signing key");
  }
  return claims as unknown as Claims;
}
