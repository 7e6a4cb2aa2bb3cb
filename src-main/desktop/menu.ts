import type { MenuItemConstructorOptions as Item, WebContents } from 'electron';
import { COMMAND_EVENT, COMMANDS, type CommandId } from '../../src-shared/commands.ts';

const LINE: Item = { type: 'separator' };

export function menuTemplate(page: Pick<WebContents, 'executeJavaScript'>): Item[] {
  const commands = (...ids: CommandId[]): Item[] =>
    ids.map((id) => {
      const { label, keys }: { label: string; keys?: string } = COMMANDS[id];
      const script = `dispatchEvent(new CustomEvent(${JSON.stringify(COMMAND_EVENT)}, { detail: ${JSON.stringify(id)} }))`;
      // Unlike a message, a script can count as the user's gesture, without which a page may not copy or ask for a file.
      return {
        id,
        label,
        accelerator: keys,
        click: () => void page.executeJavaScript(script, true).catch(console.error),
      };
    });
  const roles = (...names: Item['role'][]): Item[] => names.map((role) => ({ role }));
  const isMac = process.platform === 'darwin';
  return [
    ...(isMac ? roles('appMenu') : []),
    {
      label: 'File',
      submenu: [...commands('new-audit', 'sample', 'open-file', 'save-copy'), LINE, ...roles(isMac ? 'close' : 'quit')],
    },
    {
      label: 'Edit',
      submenu: [
        ...roles('undo', 'redo'),
        LINE,
        ...roles('cut', 'copy', 'paste', 'selectAll'),
        LINE,
        ...commands('find', 'copy-url'),
      ],
    },
    {
      label: 'View',
      submenu: [
        ...commands('theme-system', 'theme-light', 'theme-dark'),
        LINE,
        ...roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'),
      ],
    },
    {
      label: 'Go',
      submenu: [
        ...commands('palette', 'back', 'forward', 'open-url'),
        LINE,
        ...commands('overview', 'tasks', 'findings', 'urls', 'links', 'map', 'report', 'rules'),
        LINE,
        ...commands('robots-tester', 'queue', 'schedules'),
      ],
    },
    ...roles('windowMenu'),
  ];
}
