import { confine } from '../fetch/confinement.ts';
import { type AuditRun, type NewAudit, startAudit } from './audit-run.ts';
import { serveSampleShop } from './sample-shop/server.ts';

// Slow enough to watch, and over in a few seconds.
const DEMO_RATE = 100;

/** Audits the sample shop, which is served for this run only. */
export async function startDemo(
  target: Pick<NewAudit, 'file' | 'overwrite' | 'rules'>,
  threads?: number,
): Promise<AuditRun> {
  const shop = await serveSampleShop();
  try {
    const settings = { address: shop.url, rate: DEMO_RATE, threads };
    // The shop is on loopback, and whoever asks has no say in where this audit goes.
    const run = await confine(undefined, () => startAudit({ ...target, isSample: true, settings }));
    return { ...run, done: run.done.finally(shop.close) };
  } catch (error) {
    shop.close();
    throw error;
  }
}
