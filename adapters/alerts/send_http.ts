import type { Send } from "../../core/alerts/courier.ts";
import { targetOf } from "../../core/alerts/target.ts";
import { FORMS } from "./forms.ts";
import { type Network, post } from "./post.ts";

/** Sends to URLs and to nothing else, so a server that has only this can start no tenant's command. */
export function httpSender(network: Network): Send {
  return async (parcel, signal) => {
    const target = targetOf(parcel.target);
    if (!("url" in target)) return { kind: "refused", error: "Not sent: only a worker starts processes" };
    return await post(FORMS[target.kind](target.url, parcel), network, signal);
  };
}
