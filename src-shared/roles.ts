import { z } from 'zod';
import type { Method } from './contract.ts';

/** Each may do all that those before it may. `desktop` is the person at the desktop app, and no key gives it. */
const RANKS = ['user', 'admin', 'desktop'] as const;
export type Role = (typeof RANKS)[number];

export const Caller = z.object({ name: z.string(), role: z.enum(RANKS) });
export type Caller = z.infer<typeof Caller>;

export const METHODS_BY_ROLE: Record<Role, Method[]> = {
  user: [
    'app.state',
    'app.checks',
    'projects.rename',
    'projects.setRules',
    'projects.rejudge',
    'projects.delete',
    'audits.start',
    'audits.cancelStart',
    'audits.demo',
    'audits.repeat',
    'audits.live',
    'audits.adjust',
    'audits.pause',
    'audits.stop',
    'audits.resume',
    'audits.saveCopy',
    'audits.import',
    'audits.delete',
    'robots.test',
    'lists.read',
    'chrome.find',
    'results.overview',
    'results.rows',
    'results.compare',
    'results.verify',
    'results.cancelVerify',
    'results.explain',
    'results.robotsText',
    'results.rendering',
    'results.screenshot',
    'results.columns',
    'results.evidence',
    'results.references',
    'results.prepareLinks',
    'results.sitemaps',
    'results.snapshot',
    'results.views',
    'results.saveView',
    'results.deleteView',
    'map.read',
    'exports.table',
    'exports.everything',
    'exports.sitemap',
    'exports.report',
    'exports.progress',
    'exports.cancel',
    'exports.ticket',
    'exports.preview',
    'exports.reportOptions',
    'exports.saveReportOptions',
    'exports.checkLogo',
    'jobs.state',
    'jobs.importTraffic',
    'jobs.removeTraffic',
    'jobs.queueUnmet',
    'jobs.planMigration',
    'jobs.redirects',
    'jobs.correct',
    'jobs.saveRedirects',
    'jobs.rehearse',
    'jobs.saveRehearsal',
    'jobs.source',
    'jobs.extract',
    'team.status',
    'queue.move',
    'queue.setThreads',
    'queue.remove',
    'schedules.list',
    'schedules.save',
    'schedules.delete',
    'schedules.proposeSpread',
    'schedules.move',
  ],
  admin: [
    'chrome.download',
    'team.settings',
    'team.configure',
    'alerts.read',
    'alerts.save',
    'alerts.test',
    'keys.list',
    'keys.create',
    'keys.revoke',
  ],
  desktop: [
    'jobs.signIn',
    'jobs.finishSignIn',
    'servers.list',
    'servers.add',
    'servers.remove',
    'servers.relay',
    'servers.download',
  ],
};

/** A method whose role nobody has stated is closed to users. */
export const roleFor = (method: Method): Role =>
  RANKS.find((role) => METHODS_BY_ROLE[role].includes(method)) ?? 'admin';

export const mayCall = ({ role }: Caller, method: Method): boolean =>
  RANKS.indexOf(role) >= RANKS.indexOf(roleFor(method));
