import { Command } from 'commander';
import { VERSION } from '../../src-shared/defaults.ts';
import { addExportCommands } from './export-commands.ts';
import {
  addAccessFlags,
  addCrawlFlags,
  addEncodingFlag,
  addExtractorFlags,
  addFailOnFlag,
  addOutputFlags,
  addPacingFlags,
  type Flags,
} from './flags.ts';
import { addJobCommands } from './job-commands.ts';
import { tableFile } from './parsers.ts';
import { addRuleFlags } from './rule-flags.ts';
import { addServerCommands } from './server-commands.ts';

// Each command loads its code when it runs, so that none pays for the others.
const crawling = () => import('./crawling.ts');
const judging = () => import('./judging.ts');
const comparing = () => import('./comparing.ts');
const reading = () => import('./reading.ts');

export const program = new Command('sitewalk')
  .description('Audit a website: crawl it gently, check it, and say what to fix.')
  .version(VERSION)
  .exitOverride()
  .showHelpAfterError('(add --help for usage)')
  .addHelpText(
    'after',
    `
Examples:
  sitewalk demo
  sitewalk audit example.com --out example.sitewalk
  sitewalk export example.sitewalk findings --out findings.csv

Exit status: 0 done, 1 could not do the job, 2 wrong usage, 3 paused by the
safeguard, 4 --fail-on was met, 130 interrupted. After 3 and 130, use resume.`,
  );

const audit = program
  .command('audit')
  .description('crawl a site, check it and print a summary')
  .argument('[url]', 'the site’s address; example.com will do')
  .action(async (url: string | undefined, flags: Flags, command: Command) => {
    if (!url === !flags.list) command.error('error: give either an address or --list FILE');
    if (flags.crawler === 'html' && (flags.accessibility || flags.vitals)) {
      command.error('error: --accessibility and --vitals need --crawler chrome or auto');
    }
    await (await crawling()).audit(url ?? '', flags);
  });
for (const add of [
  addEncodingFlag,
  addOutputFlags,
  addFailOnFlag,
  addPacingFlags,
  addCrawlFlags,
  addExtractorFlags,
  addRuleFlags,
  addAccessFlags,
])
  add(audit);

const demo = program
  .command('demo')
  .description('audit the built-in sample shop, offline')
  .action(async (flags: Flags) => (await crawling()).demo(flags));
addRuleFlags(addFailOnFlag(addOutputFlags(addEncodingFlag(demo))));

const resume = program
  .command('resume')
  .description('continue an audit that was paused, stopped or killed')
  .argument('<file>', 'the audit')
  .action(async (file: string, flags: Flags) => (await crawling()).resume(file, flags));
for (const add of [addFailOnFlag, addPacingFlags, addAccessFlags]) add(resume);

addExportCommands(program);

const judge = program
  .command('judge')
  .description('judge an audit again by changed rules, with no new crawl, and print its summary')
  .argument('<file>', 'the audit')
  .action(async (file, flags) => (await judging()).judge(file, flags));
addRuleFlags(addFailOnFlag(addEncodingFlag(judge)));

program
  .command('accept')
  .description('accept a finding, so that it no longer counts')
  .argument('<file>', 'the audit')
  .argument('<check>', 'a check’s id, or a category as titles/*')
  .argument('<url>', 'a URL or path, in which * stands for anything')
  .option('--reason <text>', 'why it is fine')
  .option('--undo', 'take an acceptance back')
  .action(async (file, check, url, { reason = '', undo = false }, command: Command) => {
    if (!reason && !undo) command.error('error: give a --reason');
    await (await judging()).accept(file, { check, url, reason }, undo);
  });

addEncodingFlag(program.command('rules'))
  .description('print an audit’s rules as JSON, to edit and pass to --rules')
  .argument('<file>', 'the audit')
  .action(async (file, { encoding }) => (await judging()).printRules(file, encoding));

const verify = program
  .command('verify')
  .description('fetch again just what one task concerns, and mark it fixed, partly-fixed or open')
  .argument('<file>', 'the audit')
  .requiredOption('--task <id>', 'from the summary or the tasks table')
  .option('--all', 'fetch every page of a large task, not a sample')
  .action(async (file, flags) => (await judging()).verify(file, flags));
addAccessFlags(addPacingFlags(verify));

const compare = program
  .command('compare')
  .description('say what changed between two audits; --fail-on looks at new findings only')
  .argument('<old>', 'the earlier audit')
  .argument('<new>', 'the later audit')
  .option('--out <file>', 'write the changes table, as .csv, .xlsx or .json', tableFile)
  .option('--semicolons', 'in CSV, semicolons between cells and a decimal comma')
  .option('--segment <name>', 'keep to this segment of the later audit')
  .action(async (older, newer, flags) => (await comparing()).compare(older, newer, flags));
addFailOnFlag(compare);

program
  .command('trend')
  .description('print health, pages and tasks for each of several audits')
  .argument('<file...>', 'the audits')
  .action(async (files) => (await comparing()).trend(files));

program
  .command('why')
  .description('say why a URL was or was not crawled')
  .argument('<file>', 'the audit')
  .argument('<url...>', 'full URLs, or paths')
  .action(async (file, urls) => (await reading()).why(file, urls));

addEncodingFlag(program.command('robots'))
  .description('test URLs against a robots.txt')
  .argument('<file-or-url>', 'a robots.txt on disk, or the address of a site')
  .argument('<url...>', 'full URLs, or paths')
  .option('--agent <name>', 'the crawler’s name', 'Googlebot')
  .action(async (source, urls, flags) => (await import('./robots.ts')).robots(source, urls, flags));

program
  .command('checks')
  .description('list every check, with why it matters and how to fix it')
  .option('--json', 'as JSON')
  .action(async ({ json }) => (await import('./checks.ts')).listChecks(json));

addJobCommands(program);
addServerCommands(program);

program
  .command('get-chrome')
  .description('download a Chrome for rendering, if none is installed')
  .action(async () => {
    const { downloadChrome, findChrome } = await import('../render/find-chrome.ts');
    console.log((await findChrome()) ?? (await downloadChrome()));
  });
