import type { Hono } from "hono";
import { checkToken } from "../http/loopback.ts";
import { requestIdOf, respond } from "../http/respond.ts";

const newTicket = () => crypto.getRandomValues(new Uint8Array(16)).toHex();

/**
 * Links that sign a browser in. A browser's history keeps a link, so it holds a ticket that buys the token once.
 * The ticket is in the fragment, which no request carries.
 */
export class SignInLinks {
  #ticket = newTicket();

  /** What follows the address in the one link that works now. */
  get path(): string {
    return `/#ticket=${this.#ticket}`;
  }

  /** Adds the route that trades the ticket for the token. `onUsed` runs when there is a new link. */
  serve(api: Hono, token: string, onUsed: () => void): void {
    api.post("/ui/sign-in", ({ req: { raw: request } }) => {
      checkToken(request, this.#ticket);
      this.#ticket = newTicket();
      onUsed();
      return respond(200, { ok: true, token }, requestIdOf(request));
    });
  }
}
