import { hash } from 'node:crypto';
import { WHOLE_SITE } from '../../src-shared/audit-scopes.ts';
import type { AuditScope, Settings } from '../../src-shared/settings.ts';

function getKind({ source, expected, asLive, section, include }: Settings): AuditScope['kind'] {
  if (source === 'list') return expected.length > 0 ? 'migration' : 'list';
  if (asLive) return 'staging';
  if (section || include.length > 0) return 'section';
  return source === 'sitemaps' ? 'sitemaps' : 'site';
}

/** `settings` are those in the audit file, where the URLs of a list are normalised. */
export function computeScope(settings: Settings): AuditScope {
  const { source, list, include, asLive, maxPages, maxDepth } = settings;
  const section = settings.section.replace(/^\/*/, '/').replace(/\/$/, '');
  const kind = getKind({ ...settings, section });
  const hasLimit = maxPages !== null || maxDepth !== null;
  if (kind === 'site') return { ...WHOLE_SITE, hasLimit };
  const coverage = [kind, source, asLive, section, include.toSorted(), [...new Set(list)].sort()];
  return { kind, key: hash('sha256', JSON.stringify(coverage), 'base64url'), section, hasLimit };
}
