import type { CheckOutcome } from '../../src-shared/checks.ts';
import { messageOf } from '../../src-shared/user-error.ts';
import type { Site } from '../analysis/site.ts';
import type { Check, Condition, PageCheck, QueryCheck, SiteCheck } from './check.ts';
import type { Numbered } from './page-judge.ts';
import { passOverPages } from './page-pass.ts';

const somePage: Condition = async ({ db }) =>
  (await db.one('SELECT 1 FROM report WHERE is_html LIMIT 1')) ? null : 'no page was read';
const someIndexablePage: Condition = async ({ db }) =>
  (await db.one('SELECT 1 FROM report WHERE is_indexable LIMIT 1')) ? null : 'no page is indexable';
const someAnswer: Condition = async ({ db }) =>
  (await db.one('SELECT 1 FROM report WHERE status IS NOT NULL LIMIT 1')) ? null : 'nothing was crawled';

/** These judge the host or single answers, and so mean something even if no page could be read. */
const NEEDS_NO_PAGE = /^(robots\/|security\/(certificate|incomplete)|indexability\/home|sitemaps\/(?!orphan|page))/;
const NEEDS_AN_ANSWER = /^(response\/(?!soft)|redirects\/|indexability\/(html|noindex-file))/;
/** Planning a query takes one thread for longer than running it takes them all. */
const QUERIES_AT_ONCE = 2;

class Runner {
  /** Of the checks that did not run to their end. */
  readonly outcomes = new Map<Check, CheckOutcome>();
  private readonly numbers: Map<Check, number>;
  private readonly lacks = new Map<Condition, Promise<string | null>>();

  constructor(
    private readonly site: Site,
    checks: Check[],
  ) {
    this.numbers = new Map(checks.map((check, number) => [check, number]));
  }

  async admit(check: Check): Promise<void> {
    const basics = NEEDS_NO_PAGE.test(check.id) ? [] : [NEEDS_AN_ANSWER.test(check.id) ? someAnswer : somePage];
    if (isPageCheck(check) && !check.appliesTo) basics.push(someIndexablePage);
    let reason = this.site.rules.skipCategories.some((name) => check.id.startsWith(`${name}/`))
      ? 'its category was switched off'
      : null;
    for (const condition of [...basics, ...(check.needs ?? [])]) {
      if (reason) break;
      // Many checks ask the same question.
      if (!this.lacks.has(condition)) this.lacks.set(condition, Promise.resolve(condition(this.site)));
      reason = (await this.lacks.get(condition)) ?? null;
    }
    if (reason) this.outcomes.set(check, { kind: 'skipped', reason });
  }

  crashed(check: Check, error: unknown): void {
    this.outcomes.set(check, { kind: 'crashed', message: messageOf(error) });
  }

  async query(check: QueryCheck): Promise<void> {
    const sql = typeof check.sql === 'string' ? check.sql : check.sql(this.site);
    await this.site.db.runAside(`
      INSERT INTO instances BY NAME
      SELECT DISTINCT ${this.numbers.get(check)} AS number, position AS spot, found.* EXCLUDE (id) FROM (${sql}) found JOIN (SELECT id, position FROM report) USING (id)`);
  }

  async inspect(check: SiteCheck): Promise<void> {
    const findings = await check.inspect(this.site);
    await this.site.db.append(
      'instances',
      findings.map(({ url, evidence }) => [this.numbers.get(check) as number, null, url, evidence, null, null]),
    );
  }

  /** Keeps what the page checks found on the pages that they apply to. */
  async takePageLines(checks: PageCheck[]): Promise<void> {
    const among = (some: PageCheck[]) => `number IN (${[-1, ...some.map((check) => this.numbers.get(check))]})`;
    await this.site.db.run(`
      INSERT INTO instances BY NAME
      SELECT number, position AS spot, line, CASE WHEN ${among(checks.filter(({ recurs }) => recurs))} THEN line END AS subject
      FROM (SELECT number, line, unnest(ids) AS id FROM scratch.page_lines WHERE ${among(checks)}) JOIN report USING (id)
      WHERE is_html AND (is_indexable OR ${among(checks.filter(({ appliesTo }) => appliesTo))})`);
  }
}

const isPageCheck = (check: Check): check is PageCheck => 'find' in check;

/**
 * Runs checks into `instances`, where `number` is a check's place in the list, and a URL is given by `spot`, its position
 * in `report`, or else as `url`. Pages are judged while `buildReport` runs, and the other checks start after it. Returns
 * the outcomes of those that failed or lacked their data; the others go on regardless.
 */
export async function runChecks(
  site: Site,
  checks: Check[],
  buildReport: () => Promise<void>,
  onDone: (share: number) => void,
): Promise<Map<Check, CheckOutcome>> {
  const { db } = site;
  const runner = new Runner(site, checks);
  await db.run(`
    ATTACH IF NOT EXISTS ':memory:' AS scratch;
    CREATE OR REPLACE TABLE scratch.page_lines (number INTEGER, line VARCHAR, ids INTEGER[]);
    CREATE OR REPLACE TABLE instances (number INTEGER, spot INTEGER, url VARCHAR, line VARCHAR, subject VARCHAR, region INTEGER)`);
  const done = { pages: 0, others: 0 };
  const advance = (part: keyof typeof done) => (share: number) => {
    done[part] = share;
    onDone((done.pages + done.others) / 2);
  };

  async function runOthers(): Promise<void> {
    await buildReport();
    for (const check of checks) await runner.admit(check).catch((error) => runner.crashed(check, error));
    const due = checks.filter((check) => !runner.outcomes.has(check));
    const waiting = due.entries();
    const work = async () => {
      for (const [index, check] of waiting) {
        if (!isPageCheck(check))
          await ('sql' in check ? runner.query(check) : runner.inspect(check)).catch((error) =>
            runner.crashed(check, error),
          );
        advance('others')((index + 1) / due.length);
      }
    };
    await Promise.all(Array.from({ length: QUERIES_AT_ONCE }, work));
  }

  const ready = [...checks.entries()].filter(
    (entry): entry is Numbered => isPageCheck(entry[1]) && !entry[1].needs?.some((condition) => condition(site)),
  );
  const failure = new AbortController();
  const [pass, others] = [passOverPages(site, ready, failure.signal, advance('pages')), runOthers()];
  others.catch(() => failure.abort());
  // Nothing may outlast a failure, since the analysis may be tried again.
  await Promise.allSettled([pass, others]);
  const [crashes] = await Promise.all([pass, others]);
  for (const [number, check] of ready)
    if (crashes.has(number) && !runner.outcomes.has(check)) runner.crashed(check, crashes.get(number));
  await runner.takePageLines(checks.filter(isPageCheck).filter((check) => !runner.outcomes.has(check)));
  await db.run('DETACH scratch');
  return runner.outcomes;
}
