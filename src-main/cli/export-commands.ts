import { Argument, type Command, InvalidArgumentError } from 'commander';
import { Colour, MAX_NAME, PAPERS, SECTION_NAMES } from '../../src-shared/report.ts';
import { Filter, TABLE_NAMES } from '../../src-shared/tables.ts';
import { addEncodingFlag } from './flags.ts';
import { each, fileEnding, oneOf, tableFile } from './parsers.ts';

const exporting = () => import('./exporting.ts');

const OPERATORS = Filter.shape.operator.options;

function filter(text: string): Filter {
  const [, column, operator, value] = new RegExp(`^(.+?) (${OPERATORS.join('|')})(?: (.*))?$`, 's').exec(text) ?? [];
  const parsed = Filter.safeParse({ column, operator, value });
  if (parsed.success) return parsed.data;
  throw new InvalidArgumentError(`Write it as "COLUMN OPERATOR VALUE". The operators are ${OPERATORS.join(', ')}.`);
}

const names = (text: string) => text.split(',').map((name) => name.trim());
const sections = (text: string) => names(text).map(oneOf('sections', SECTION_NAMES));

function colour(text: string): string {
  const full = text.replace(/^#?/, '#').replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3');
  if (Colour.safeParse(full).success) return full;
  throw new InvalidArgumentError('Write it in hexadecimal, as 1f5fbf.');
}

function name(text: string): string {
  if (text.length <= MAX_NAME) return text;
  throw new InvalidArgumentError(`It may have ${MAX_NAME} characters.`);
}

const VIEW_FLAGS = ['check', 'task', 'filter', 'search', 'sort', 'descending', 'columns'];

export function addExportCommands(program: Command): void {
  program
    .command('export')
    .description('write one of an audit’s tables, or all of them')
    .argument('<file>', 'the audit')
    .addArgument(new Argument('<table>').choices([...TABLE_NAMES.filter((table) => table !== 'changes'), 'all']))
    .requiredOption('--out <file>', 'a name that ends in .csv, .xlsx or .json; for all, an .xlsx or a folder')
    .option('--semicolons', 'in CSV, semicolons between cells and a decimal comma')
    .option('--segment <name>', 'only the rows of this segment')
    .option('--check <id>', 'only the findings of this check')
    .option('--task <id>', 'only the findings of this task')
    .option('--filter <condition>', 'such as "status at-least 400"; repeatable', each(filter))
    .option('--search <text>', 'only rows that hold this text')
    .option('--sort <column>', 'order the rows by this column')
    .option('--descending', 'with --sort, from the largest down')
    .option('--columns <names>', 'only these, separated by commas', names)
    .action(async (file, table, flags, command: Command) => {
      if (table !== 'all') {
        try {
          tableFile(flags.out);
        } catch (error) {
          command.error(`error: --out ${flags.out} is invalid. ${(error as Error).message}`);
        }
        return (await exporting()).exportOne(file, table, flags);
      }
      const unfit = VIEW_FLAGS.find((flag) => flag in flags);
      if (unfit) command.error(`error: --${unfit} needs one table, not all`);
      if (/\.(csv|json)$/i.test(flags.out)) command.error('error: all tables go into an .xlsx file, or a folder');
      return (await exporting()).exportAll(file, flags);
    });

  addEncodingFlag(program.command('report'))
    .description('write the client’s report')
    .argument('<file>', 'the audit')
    .requiredOption('--out <file>', 'a name that ends in .pdf or .html', fileEnding('.pdf', '.html'))
    .option('--compare <old>', 'an earlier audit, to say what changed since')
    .option('--segment <name>', 'keep to this segment')
    .option('--sections <names>', `only these, of ${SECTION_NAMES.join(', ')}`, sections)
    .option('--notes <file>', 'a text file of your own remarks')
    .option('--paper <size>', 'a4 or letter', (text) => oneOf('papers', PAPERS)(text.toLowerCase()), 'a4')
    .option('--consultant <name>', 'your name, for the cover', name)
    .option('--logo <file>', 'your logo: PNG, JPEG, GIF, WebP or SVG')
    .option('--colour <hex>', 'your colour, such as 1f5fbf', colour)
    .option('--client <name>', 'the client’s name', name)
    .option('--client-logo <file>', 'the client’s logo')
    .option('--client-colour <hex>', 'the client’s colour', colour)
    .option('--chrome <path>', 'the browser that prints the PDF')
    .action(async (file, flags) => (await import('./reporting.ts')).report(file, flags));

  program
    .command('ticket')
    .description('print a task as a Markdown ticket')
    .argument('<file>', 'the audit')
    .requiredOption('--task <id>', 'from the summary or the tasks table')
    .option('--segment <name>', 'only the URLs of this segment')
    .action(async (file, flags) => (await exporting()).printTicket(file, flags));

  program
    .command('sitemap')
    .description('write an XML sitemap of the indexable pages')
    .argument('<file>', 'the audit')
    .requiredOption(
      '--out <file>',
      'a name that ends in .xml; the parts of a large one go beside it',
      fileEnding('.xml'),
    )
    .option('--segment <name>', 'only the pages of this segment')
    .action(async (file, flags) => (await exporting()).writeSitemap(file, flags));
}
