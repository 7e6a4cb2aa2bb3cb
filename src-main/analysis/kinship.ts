import { Kind } from '../page/references.ts';
import type { Database } from '../store/database.ts';

/** Sets of URL ids, each named by one of its members. */
class Groups {
  private readonly leaders = new Map<number, number>();

  of(id: number): number {
    let leader = id;
    for (let next = this.leaders.get(leader); next !== undefined; next = this.leaders.get(leader)) leader = next;
    // Path compression, without which a series joined from its last page takes quadratic time.
    for (let member = id; member !== leader;) {
      const next = this.leaders.get(member) as number;
      this.leaders.set(member, leader);
      member = next;
    }
    return leader;
  }

  join(a: number, b: number): void {
    const [one, other] = [this.of(a), this.of(b)];
    if (one !== other) this.leaders.set(Math.max(one, other), Math.min(one, other));
  }
}

/** Which pages belong together, and so are no duplicates of each other. */
export interface Kinship {
  series: Groups;
  /** Pages 2 and on of a series. */
  laterPages: Set<number>;
  alternates: Groups;
  /** Alternates in the same language. */
  twins: Groups;
  /** Joined by a series or by hreflang. */
  kin: Groups;
}

const PAGE_NUMBER = /([?&])paged?=(\d+)(?:&|$)|\/page\/(\d+)\/?(?=$|\?)/;

/** The page number in a URL, and the URL without it. */
function splitPageNumber(url: string): { first: string; number: number } | null {
  const match = PAGE_NUMBER.exec(url);
  if (!match) return null;
  return {
    first: url.replace(PAGE_NUMBER, match[1] ?? '/').replace(/[?&]$/, ''),
    number: Number(match[2] ?? match[3]),
  };
}

export async function findKinship(db: Database): Promise<Kinship> {
  const [series, alternates, twins, kin] = [new Groups(), new Groups(), new Groups(), new Groups()];
  const laterPages = new Set<number>();
  const joinSeries = (a: number, b: number) => {
    series.join(a, b);
    kin.join(a, b);
  };

  const firsts = new Map<string, number>();
  const slashless = (url: string) => url.replace(/\/(?=$|\?)/, '');
  for await (const rows of db.batches<{ id: number; url: string }>(
    `SELECT id, url FROM urls WHERE internal AND contains(url, 'page')`,
  )) {
    for (const { id, url } of rows) {
      const page = splitPageNumber(url);
      if (!page) continue;
      if (page.number >= 2) laterPages.add(id);
      const key = slashless(page.first);
      joinSeries(id, firsts.get(key) ?? id);
      firsts.set(key, id);
    }
  }
  for await (const rows of firsts.size > 0
    ? db.batches<{ id: number; url: string }>('SELECT id, url FROM urls WHERE internal')
    : []) {
    for (const { id, url } of rows) joinSeries(id, firsts.get(slashless(url)) ?? id);
  }

  const neighbours = db.integerBatches(`
    SELECT CASE text WHEN 'next' THEN source ELSE target END, CASE text WHEN 'next' THEN target ELSE source END
    FROM links JOIN texts ON rel = id WHERE kind = ${Kind.related} AND source <> target`);
  for await (const [earlier, later] of neighbours) {
    later?.forEach((id, row) => {
      joinSeries(id, earlier?.[row] as number);
      laterPages.add(id);
    });
  }

  // x-default is a copy of one of the languages by design.
  const pairs = db.integerBatches(`
    WITH annotations AS NOT MATERIALIZED (SELECT *, split_part(lower(code), '-', 1) AS language FROM hreflangs)
    SELECT source, target, (code = 'x-default' OR is_own_language IS TRUE)::INTEGER FROM annotations
    LEFT JOIN (SELECT DISTINCT target AS source, language, true AS is_own_language FROM annotations) USING (source, language)
    WHERE source <> target`);
  for await (const [sources, targets, twinFlags] of pairs) {
    sources?.forEach((source, row) => {
      const target = targets?.[row] as number;
      alternates.join(source, target);
      kin.join(source, target);
      if (twinFlags?.[row]) twins.join(source, target);
    });
  }
  return { series, laterPages, alternates, twins, kin };
}
