import type { AuditFile } from '../../store/audit-file.ts';
import { writeNotes } from '../../store/notes.ts';

/**
 * Rewrites the stored crawl as if each alias had been written as its plain URL from the start. `plainIds` maps an alias's
 * id to that URL's. Each of `heldIds` keeps one stored page, its own or an alias's; returns those that had one.
 */
export async function mergeStoredAliases(
  { db, notes }: AuditFile,
  plainIds: Map<number, number>,
  heldIds: number[],
  removeParameters: (url: string) => string,
): Promise<Set<number>> {
  const { startUrl, siteUrl } = notes.origin;
  const origin = { ...notes.origin, startUrl: removeParameters(startUrl), siteUrl: removeParameters(siteUrl) };
  const rewrite = (table: string, column: string) =>
    `UPDATE ${table} SET ${column} = plain FROM url_aliases WHERE ${column} = alias AND alias <> plain;`;
  const ownRows = Object.entries({ responses: 'id', pages: 'id', sources: 'id', retimings: 'id', links: 'source' });
  await db.transaction(async () => {
    await db.run('CREATE TABLE url_aliases (alias INTEGER, plain INTEGER, is_held BOOLEAN)');
    const held = new Set(heldIds);
    await db.append('url_aliases', [
      ...plainIds.entries().map(([alias, plain]) => [alias, plain, held.has(plain)]),
      ...heldIds.map((id) => [id, id, true]),
    ]);
    await db.run(`
      CREATE TABLE discarded_aliases AS SELECT alias FROM url_aliases EXCEPT
        SELECT min(alias) FROM url_aliases WHERE is_held AND alias IN (SELECT id FROM pages) GROUP BY plain;
      ${ownRows.map(([table, column]) => `DELETE FROM ${table} WHERE ${column} IN (FROM discarded_aliases); ${rewrite(table, column)}`).join('')}
      DELETE FROM frontier WHERE id IN (SELECT alias FROM url_aliases WHERE alias <> plain);
      ${rewrite('frontier', 'parent')} ${rewrite('links', 'target')} ${rewrite('listed', 'id')}
      ${rewrite('alternates', 'source')} ${rewrite('alternates', 'target')}
      DROP TABLE url_aliases; DROP TABLE discarded_aliases`);
    await writeNotes(db, { origin });
  });
  notes.origin = origin;
  return new Set(await db.ids(`SELECT id FROM pages WHERE id IN (${[0, ...heldIds]})`));
}
