import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import { UserError } from '../../src-shared/user-error.ts';
import { attachedSubnets, type Confinement, isOutside } from './confinement.ts';

export type Zone = 'public' | 'loopback' | 'private' | 'link-local';

function subnets(...ranges: string[]): BlockList {
  const list = new BlockList();
  for (const range of ranges) {
    const [network = '', bits] = range.split('/');
    list.addSubnet(network, Number(bits), isIP(network) === 6 ? 'ipv6' : 'ipv4');
  }
  return list;
}

const ZONES: [Zone, BlockList][] = [
  ['loopback', subnets('127.0.0.0/8', '0.0.0.0/8', '::/127')],
  ['link-local', subnets('169.254.0.0/16', 'fe80::/10')],
  ['private', subnets('10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7')],
];

export function zoneOf(address: string): Zone {
  return ZONES.find(([, list]) => list.check(address, isIP(address) === 6 ? 'ipv6' : 'ipv4'))?.[0] ?? 'public';
}

const bare = (hostname: string) => hostname.replace(/^\[|\]$/g, '');
const isLocalName = (hostname: string) => /(^|\.)localhost\.?$/.test(hostname);

/** The zone that a URL's host name shows by itself, or null if that takes a lookup. */
export function evidentZone(hostname: string): Zone | null {
  const address = bare(hostname);
  if (isIP(address)) return zoneOf(address);
  return isLocalName(hostname) ? 'loopback' : null;
}

// RFC 6761, 6.3: browsers keep these names on loopback, though system resolvers often do not know them.
const LOCALHOST: LookupAddress[] = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];

function resolveHost(hostname: string): Promise<LookupAddress[]> {
  if (isLocalName(hostname)) return Promise.resolve(LOCALHOST);
  // IPv6 routes that drop every packet are common, and each would cost a connection the whole attempt timeout.
  return lookup(hostname, { all: true, order: 'ipv4first' });
}

/** Keeps a site's links from aiming Sitewalk at the user's own computer or network, and a confined user too. */
export class AddressGuard {
  private readonly zones = new Set<Zone>(['public']);
  private readonly subnets: string[];

  constructor(
    private readonly resolve = resolveHost,
    private readonly confinement?: Confinement,
  ) {
    this.subnets = confinement ? attachedSubnets() : [];
  }

  /** The user named this host, so its zone is fair game. A confined user is refused instead. */
  async admit(hostname: string): Promise<void> {
    // A host that cannot be looked up is reported when it is requested.
    const found = isIP(bare(hostname)) ? [{ address: bare(hostname) }] : await this.resolve(hostname).catch(() => []);
    for (const { address } of found) this.zones.add(zoneOf(address));
    if (found.length > 0 && !found.some(({ address }) => this.allows(hostname, address))) {
      throw new UserError(`${hostname} is on the server’s own network, which the admin has not opened to users.`);
    }
  }

  /** Literal addresses need this, since they never pass through `lookup`. */
  refuses(hostname: string): boolean {
    if (this.confinement) return isIP(bare(hostname)) !== 0 && !this.allows(hostname, bare(hostname));
    return !this.zones.has(evidentZone(hostname) ?? 'public');
  }

  private allows(hostname: string, address: string): boolean {
    if (!this.confinement) return this.zones.has(zoneOf(address));
    const isExcepted = this.confinement.allowedHosts.some((host) => host === hostname || bare(host) === address);
    return isExcepted || isOutside(address, this.subnets);
  }

  /** Vets the very addresses that the socket will use, so a second DNS answer cannot slip through. */
  readonly lookup: LookupFunction = (hostname, options, callback) => {
    this.resolve(hostname).then(
      (addresses) => {
        const allowed = addresses.filter(({ address }) => this.allows(hostname, address));
        const [first] = allowed;
        if (!first) callback(Object.assign(new Error('private address'), { code: 'PRIVATE_ADDRESS' }), '');
        else if (options.all) callback(null, allowed);
        else callback(null, first.address, first.family);
      },
      (error) => callback(error, ''),
    );
  };
}
