import { type Command, Option } from 'commander';
import { RULE_FORMATS } from '../../src-shared/jobs.ts';
import { addAccessFlags, addEncodingFlag, addExtractorFlags, addOutputFlags, addPacingFlags } from './flags.ts';
import { tableFile, texts } from './parsers.ts';

const migrating = () => import('./migrating.ts');
const jobs = () => import('./jobs.ts');

export function addJobCommands(program: Command): void {
  const test = program
    .command('test-migration')
    .description('request old URLs, and say where each ends and whether that is right')
    .argument('<list>', 'a text, CSV or XLSX file of old URLs, with or without their expected targets')
    .option('--on <site>', 'request the same paths there, such as on a staging server')
    .option('--as-live', 'set that server’s site-wide noindex or Disallow: / aside')
    .option('--no-external', 'follow redirects only to hosts that the list names')
    .option('--ignore-robots', 'request what robots.txt disallows')
    .option('--strict', 'exit with 4 unless every URL is ok')
    .action(async (list, flags) => (await migrating()).testMigration(list, flags));
  for (const add of [addEncodingFlag, addOutputFlags, addPacingFlags, addAccessFlags]) add(test);

  program
    .command('map-redirects')
    .description('propose a redirect map from audits of an old and a new site')
    .argument('<old>', 'the audit of the old site')
    .argument('<new>', 'the audit of the new site')
    .requiredOption('--out <file>', 'the map, as .csv, .xlsx or .json', tableFile)
    .option('--live-site <address>', 'where the new site will be, if not where it was audited; stored in its audit')
    .option('--force', 'replace that file, and any corrections in it')
    .action(async (older, newer, flags) => (await migrating()).mapRedirects(older, newer, flags));

  addEncodingFlag(program.command('write-redirects'))
    .description('turn a redirect map into server rules with no chains or loops')
    .argument('<map>', 'a CSV or XLSX file with the columns from and to')
    .addOption(new Option('--for <server>').choices(RULE_FORMATS).makeOptionMandatory())
    .requiredOption('--out <file>', 'the file of rules')
    .action(async (map, flags) => (await migrating()).writeRedirects(map, flags));

  const traffic = program
    .command('traffic')
    .description('add traffic data to an audit, from Search Console, GA4 or any table of pages')
    .argument('<file>', 'the audit')
    .argument('[data]', 'a CSV, XLSX or ZIP file')
    .option('--name <text>', 'what to call it; it replaces an import of that name (default: the file’s name)')
    .option('--weigh <column>', 'the column that weighs tasks (default: clicks, sessions, views or users)')
    .option('--average-by <column>', 'the column that weights a page’s rates (default: impressions or sessions)')
    .addOption(new Option('--decimal <mark>', 'where the file leaves it open').choices(['point', 'comma']))
    .option('--remove <name>', 'take an import out again')
    .option('--fetch', 'request the URLs with traffic that the crawl did not meet')
    .action(async (file, data, flags, command: Command) => {
      if (!data && !flags.weigh && !flags.averageBy && !flags.remove && !flags.fetch)
        command.error('error: give a file of data, --weigh, --average-by, --remove or --fetch');
      await (await jobs()).traffic(file, data, flags);
    });
  addAccessFlags(addPacingFlags(addEncodingFlag(traffic)));

  addEncodingFlag(program.command('rehearse'))
    .description('say what another robots.txt would block or cut off, with no request')
    .argument('<file>', 'the audit')
    .argument('<robots>', 'the robots.txt to try')
    .option('--agent <name>', 'the crawler’s name', 'Googlebot')
    .option('--out <file>', 'write every URL concerned, as .csv, .xlsx or .json', tableFile)
    .action(async (file, robots, flags) => (await jobs()).rehearsal(file, robots, flags));

  program
    .command('source')
    .description('print a page’s stored HTML')
    .argument('<file>', 'an audit made with --store-html')
    .argument('<url>', 'a full URL, or a path')
    .option('--evidence', 'print only the places that findings are about, with their lines')
    .action(async (file, url, flags) => (await jobs()).source(file, url, flags));

  const extract = program
    .command('extract')
    .description('add columns to the URL table from the stored HTML, with no new crawl')
    .argument('<file>', 'an audit made with --store-html')
    .option('--remove <name>', 'take a column out; repeatable', texts)
    .action(async (file, flags, command: Command) => {
      if (Object.keys(flags).length === 0)
        command.error('error: give --extract, --extract-regex, --search or --remove');
      await (await jobs()).extract(file, flags);
    });
  addExtractorFlags(extract);
}
