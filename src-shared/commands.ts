/** What both the native menus and the command palette offer. `keys` is an accelerator of the desktop app. */
export const COMMANDS = {
  palette: { label: 'Search or run a command…', keys: 'CmdOrCtrl+K' },
  'new-audit': { label: 'New audit', keys: 'CmdOrCtrl+N' },
  'open-file': { label: 'Open an audit file…', keys: 'CmdOrCtrl+O' },
  'save-copy': { label: 'Save a copy of this audit…', keys: 'CmdOrCtrl+Shift+S' },
  sample: { label: 'Audit the sample site' },
  find: { label: 'Search this table', keys: 'CmdOrCtrl+F' },
  'copy-url': { label: 'Copy the open URL', keys: 'CmdOrCtrl+Shift+C' },
  'open-url': { label: 'Show the open URL in the browser', keys: 'CmdOrCtrl+Shift+O' },
  back: { label: 'Back', keys: 'CmdOrCtrl+[' },
  forward: { label: 'Forward', keys: 'CmdOrCtrl+]' },
  overview: { label: 'Overview', keys: 'CmdOrCtrl+1' },
  tasks: { label: 'Tasks', keys: 'CmdOrCtrl+2' },
  findings: { label: 'Findings', keys: 'CmdOrCtrl+3' },
  urls: { label: 'URLs', keys: 'CmdOrCtrl+4' },
  links: { label: 'Links', keys: 'CmdOrCtrl+5' },
  map: { label: 'Crawl map', keys: 'CmdOrCtrl+6' },
  report: { label: 'Report', keys: 'CmdOrCtrl+7' },
  rules: { label: 'This project’s rules' },
  'robots-tester': { label: 'robots.txt tester' },
  queue: { label: 'Queue' },
  schedules: { label: 'Schedules' },
  'theme-system': { label: 'Theme: follow the system' },
  'theme-light': { label: 'Theme: light' },
  'theme-dark': { label: 'Theme: dark' },
} as const satisfies Record<string, { label: string; keys?: string }>;
export type CommandId = keyof typeof COMMANDS;

/** The window's event by which a menu runs a command. Its `detail` is the id. */
export const COMMAND_EVENT = 'sitewalk-command';
