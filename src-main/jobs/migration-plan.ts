import { FULL, isPath } from '../../src-shared/import/addresses.ts';
import type { Settings } from '../../src-shared/settings.ts';
import { UserError } from '../../src-shared/user-error.ts';
import type { Pair } from '../import/url-pairs.ts';
import { originOf, pathAndQueryOf, siteOf } from '../page/references.ts';
import { inSlices } from '../store/turns.ts';
import { originNamed, spelt } from './spelling.ts';

export type MigrationPlan = Pick<Settings, 'source' | 'list' | 'expected' | 'hosts' | 'checkResources'>;

const MAX_HOSTS = 200;

/** The settings that test a file's old URLs. With `site`, their paths are requested there, as on a staging server. */
export async function planMigration(listedPairs: Pair[], site?: string): Promise<MigrationPlan> {
  // A site typed with no scheme stays so, and gets the one that it answers on.
  const origin = site ? originNamed(site).replace(FULL.test(site.trim()) ? '' : 'https://', '') : null;
  const resolvePair = (pair: Pair) => {
    const from = spelt(pair.from);
    // A target with no scheme says nothing about one, so the path must decide.
    const written = pair.to === null ? '' : spelt(pair.to);
    const to = pair.to && !isPath(written) && !FULL.test(pair.to) ? pathAndQueryOf(written) : written;
    if (!origin && isPath(from))
      throw new UserError(`The list has paths with no host, such as ${from}.`, { kind: 'name-site' });
    // With no scheme, the audit takes the one that the host answers on.
    if (!origin) return { from: FULL.test(pair.from) ? from : pair.from, to };
    const staysOnSite = to !== '' && !isPath(to) && !isPath(from) && siteOf(to) === siteOf(from);
    return { from: origin + (isPath(from) ? from : pathAndQueryOf(from)), to: staysOnSite ? pathAndQueryOf(to) : to };
  };
  const pairs: { from: string; to: string }[] = [];
  await inSlices(listedPairs.length, (index) => pairs.push(resolvePair(listedPairs[index] as Pair)));
  const hosts = new Set(pairs.flatMap(({ to }) => (to && !isPath(to) ? originOf(to) : [])));
  return {
    source: 'list',
    list: pairs.map(({ from }) => from),
    expected: pairs.map(({ to }) => to),
    hosts: [...hosts].slice(0, MAX_HOSTS),
    checkResources: false,
  };
}
