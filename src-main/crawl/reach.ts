import type { Access, Settings } from '../../src-shared/settings.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { AddressGuard } from '../fetch/addresses.ts';
import { currentConfinement } from '../fetch/confinement.ts';
import { originOf } from '../page/references.ts';

/** The guard for whoever is asking. A proxy or a remote browser would connect where no guard can see. */
export function guardFor({ proxy, chromeEndpoints }: Access): AddressGuard {
  const confinement = currentConfinement();
  if (confinement && (proxy || chromeEndpoints.length > 0)) {
    throw new UserError(`Only the admin may use a ${proxy ? 'proxy' : 'remote browser'} on this server.`);
  }
  return new AddressGuard(undefined, confinement);
}

/** Hosts that the user named may be on this computer or its network, unless the user is confined. */
export async function admitNamedHosts(guard: AddressGuard, typedUrl: string, settings: Settings): Promise<void> {
  const { list, sitemaps, hosts } = settings;
  const origins = new Set([typedUrl, ...list].map(originOf));
  const names = [...origins, ...sitemaps, ...hosts].map((name) =>
    URL.parse(name.includes('://') ? name : `http://${name}`),
  );
  await Promise.all(names.map((url) => url && guard.admit(url.hostname)));
}
