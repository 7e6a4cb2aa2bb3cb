import type { RobotsVerdict } from '../../src-shared/audit.ts';
import { Access, type Pacing, PacingChange, Settings } from '../../src-shared/settings.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { parseAddress } from '../crawl/address.ts';
import { Line } from '../crawl/line.ts';
import { noTallies } from '../crawl/meter.ts';
import { decidingRule, describeRule, OWN_AGENT, parseRobots, productToken, rulesFor } from '../crawl/robots.ts';
import { fetchRobots, type RobotsFile } from '../crawl/robots-file.ts';
import { originOf, pathAndQueryOf, resolveUrl } from '../page/references.ts';

export interface RobotsTest {
  source: { text: string } | { bytes: Uint8Array } | { address: string };
  /** Full URLs, or paths. */
  urls: string[];
  agent: string;
}

async function download(address: string): Promise<RobotsFile> {
  const { candidates } = parseAddress(address);
  const settings = Settings.parse({});
  const line = new Line(candidates[0], settings, Access.parse({}), PacingChange.parse(settings) as Pacing, noTallies());
  try {
    await line.admitNamedHosts();
    let detail = '';
    for (const url of candidates) {
      const file = await fetchRobots(line.file, originOf(url), /\.txt$/.test(url) ? url : undefined);
      if (file.state !== 'no-server' && (file.cause === null || url === candidates.at(-1))) return file;
      detail = file.detail;
    }
    throw new UserError(`Cannot reach ${new URL(candidates[0]).host}: ${detail}.`);
  } finally {
    await line.cut();
  }
}

/** The bot's name, also out of a whole user-agent string. */
function tokenOf(agent: string): string {
  const token = productToken(/compatible; ?([^;)]+)/i.exec(agent)?.[1] ?? agent.trim());
  if (!token && agent.trim() !== '*') throw new UserError('Name the agent as robots.txt would, such as Googlebot.');
  return token || '*';
}

export async function testRobots({
  source,
  urls,
  agent,
}: RobotsTest): Promise<{ text: string; verdicts: RobotsVerdict[] }> {
  const token = tokenOf(agent);
  const file = 'address' in source ? await download(source.address) : null;
  const bytes =
    'text' in source ? Buffer.from(source.text) : 'bytes' in source ? source.bytes : (file as RobotsFile).body;
  const rules = rulesFor(parseRobots(bytes), token, ...(token === OWN_AGENT ? ['googlebot'] : []));
  const verdicts = urls.map((url) => {
    const full = url.trim().startsWith('/') ? resolveUrl(`http://site${url.trim()}`) : parseAddress(url).candidates[0];
    if (file && file.state !== 'read') {
      const allowed = file.state === 'missing';
      return { url, allowed, rule: `robots.txt ${allowed ? 'is missing' : 'cannot be read'}: ${file.detail}` };
    }
    const rule = decidingRule(rules, pathAndQueryOf(full ?? 'http://site/'));
    return { url, allowed: rule?.allows ?? true, rule: rule ? describeRule(rule) : 'no rule matches' };
  });
  return { text: new TextDecoder().decode(bytes), verdicts };
}
