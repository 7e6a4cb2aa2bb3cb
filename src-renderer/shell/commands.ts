import { create } from 'zustand';
import { COMMAND_EVENT, type CommandId } from '../../src-shared/commands.ts';
import { call, isDesktop } from '../api/client.ts';
import { receiveFile } from '../api/files.ts';
import { isWebUrl, openInBrowser } from '../state/browser.ts';
import { copy } from '../state/clipboard.ts';
import { go, hrefs, type Tab, useRoute } from '../state/route.ts';
import { setTheme } from '../state/theme.ts';
import { toastError } from '../state/toasts.ts';
import { openAuditOf, useWorkspace } from '../state/workspace.ts';
import { openAuditFile } from './OpenAudit.tsx';

export const usePalette = create(() => false);

/** What each command does where the user is now. One that does not apply there is absent or falsy. */
export function availableCommands(): Record<CommandId, (() => unknown) | false | undefined | ''> {
  const route = useRoute.getState();
  const { audit, project } = openAuditOf(useWorkspace.getState().app?.projects ?? [], route) ?? {};
  const { url } = route.params;
  const isAtRest = audit && audit.state.kind !== 'running';
  const show = (tab: Tab) => audit && (() => go(hrefs.audit(audit.id, tab)));
  const search = [...document.querySelectorAll<HTMLInputElement>('main input[type="search"]')].at(-1);
  return {
    palette: () => usePalette.setState((isOpen) => !isOpen, true),
    'new-audit': () => go(hrefs.start),
    'open-file': openAuditFile,
    'save-copy': isAtRest && (() => call('audits.saveCopy', { id: audit.id }).then(receiveFile)),
    sample: async () => go(hrefs.audit((await call('audits.demo', {})).id)),
    find: search && (() => search.select()),
    'copy-url': url && (() => copy(url, 'URL')),
    'open-url': url && isWebUrl(url) && (() => openInBrowser(url)),
    back: () => history.back(),
    forward: () => history.forward(),
    overview: isAtRest && show('overview'),
    tasks: isAtRest && show('tasks'),
    findings: isAtRest && show('findings'),
    urls: show('urls'),
    links: show('links'),
    map: isAtRest && show('map'),
    report: isAtRest && show('report'),
    rules: project && (() => go(hrefs.rules(project.id))),
    'robots-tester': () => go(hrefs.robots),
    queue: () => go(hrefs.team('queue')),
    schedules: () => go(hrefs.team('schedules')),
    'theme-system': () => setTheme('system'),
    'theme-light': () => setTheme('light'),
    'theme-dark': () => setTheme('dark'),
  };
}

export function runCommand(id: CommandId): void {
  const run = availableCommands()[id];
  if (run) Promise.resolve(run()).catch(toastError);
}

function commandFor({ key, ctrlKey, metaKey, altKey, target }: KeyboardEvent): CommandId | undefined {
  // On the desktop the menu has this key, and both would answer it.
  if (ctrlKey || metaKey) return !isDesktop && key.toLowerCase() === 'k' ? 'palette' : undefined;
  if ((target as Element).closest('input, textarea, select, dialog, .overlay')) return undefined;
  if (key === '/') return 'find';
  return isDesktop && altKey ? ({ ArrowLeft: 'back', ArrowRight: 'forward' } as const)[key as 'ArrowLeft'] : undefined;
}

export function listenForCommands(): void {
  addEventListener(COMMAND_EVENT, (event) => runCommand((event as CustomEvent<CommandId>).detail));
  addEventListener('keydown', (event) => {
    const id = commandFor(event);
    if (!id) return;
    event.preventDefault();
    runCommand(id);
  });
}
