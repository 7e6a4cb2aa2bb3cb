import { AsyncLocalStorage } from 'node:async_hooks';
import { networkInterfaces } from 'node:os';
import ipaddr from 'ipaddr.js';

/** Keeps a server's users off its own network. */
export interface Confinement {
  /** The exceptions, spelt as in a URL. */
  allowedHosts: string[];
}

const storage = new AsyncLocalStorage<Confinement | undefined>();

/** Holds for every `Line` that `work` opens, however indirectly, so that no feature has to remember it. */
export const confine = <Value>(confinement: Confinement | undefined, work: () => Value): Value =>
  storage.run(confinement, work);

export const currentConfinement = (): Confinement | undefined => storage.getStore();

/** The subnets of this computer's interfaces. On a rented server they are public, yet behind its firewall. */
export const attachedSubnets = (): string[] =>
  Object.values(networkInterfaces()).flatMap((addresses = []) => addresses.flatMap(({ cidr }) => cidr ?? []));

/** Whether an address is on the open internet, and on none of these subnets. */
export function isOutside(address: string, subnets: string[]): boolean {
  let parsed = ipaddr.process(address);
  // RFC 6052: a network that has only IPv6 reaches IPv4 hosts under this prefix.
  if (parsed.range() === 'rfc6052') parsed = ipaddr.fromByteArray(parsed.toByteArray().slice(-4));
  const isAttached = subnets
    .map((subnet) => ipaddr.parseCIDR(subnet))
    .some((subnet) => subnet[0].kind() === parsed.kind() && parsed.match(subnet));
  return parsed.range() === 'unicast' && !isAttached;
}
