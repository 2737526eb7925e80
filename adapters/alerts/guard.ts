import { BlockList, isIP } from "node:net";
import { invalid, quote } from "../../core/errors.ts";

/** IANA's special-purpose ranges, and multicast. Cloud metadata services lie in the link-local and shared ones. */
const NOT_PUBLIC = {
  ipv4: [
    ...["0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.0.0.0/24"],
    ...["192.0.2.0/24", "192.88.99.0/24", "192.168.0.0/16", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24"],
    ...["224.0.0.0/3", "168.63.129.16/32"],
  ],
  // All outside 2000::/3, which takes in every form that wraps an IPv4 address, and the tunnels within it.
  ipv6: ["::/3", "4000::/2", "8000::/1", "2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20"],
};

const familyOf = (address: string) => isIP(address) === 6 ? "ipv6" : "ipv4";

function rangesOf(ranges: readonly string[]): BlockList {
  const list = new BlockList();
  for (const range of ranges) {
    const [, address = "", bits] = /^([^/]*)(?:\/(\d{1,3}))?$/.exec(range.trim()) ?? [];
    const width = isIP(address) === 6 ? 128 : 32;
    if (!isIP(address) || Number(bits) > width) {
      throw invalid(`Cannot use ${quote(range)}: expected an address or a range, such as 10.0.0.0/8`);
    }
    list.addSubnet(address, Number(bits ?? width), familyOf(address));
  }
  return list;
}

/** A URL's host as an address or a name. */
export function bareHost(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, "");
}

/** Keeps tenants from using a server to reach the network that it stands in. */
export class DestinationGuard {
  readonly #allowed: BlockList;
  readonly #refused = { ipv4: rangesOf(NOT_PUBLIC.ipv4), ipv6: rangesOf(NOT_PUBLIC.ipv6) };

  /** `allowed` are the addresses and ranges that the operator has opened. */
  constructor(allowed: readonly string[] = []) {
    this.#allowed = rangesOf(allowed);
  }

  /** Why nothing may be sent to an address, if that is so. It does not name the address, which the tenant may not know. */
  refuseAddress(address: string): string | undefined {
    const family = familyOf(address);
    if (isIP(address) && !address.includes("%")) {
      if (this.#allowed.check(address, family) || !this.#refused[family].check(address, family)) return undefined;
    }
    return "this server does not send to private, loopback or link-local addresses that its operator has not allowed";
  }

  /** The same for a URL's host, as far as that is known without a look-up. */
  refuseHost(hostname: string): string | undefined {
    const host = /(^|\.)localhost\.?$/.test(hostname) ? "127.0.0.1" : bareHost(hostname);
    return isIP(host) ? this.refuseAddress(host) : undefined;
  }
}
