import { existsSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { app, type BrowserWindow, dialog, safeStorage } from 'electron';
import { UserError } from '../../src-shared/user-error.ts';
import type { Host } from '../app/host.ts';
import { checkWritable } from '../store/files.ts';
import { openPrinter } from './printer.ts';

/** Returns null if the user cancels. `--save-directory` replaces the native dialog, which no test can operate. */
async function chooseSavePath(window: BrowserWindow, name: string, extension: string): Promise<string | null> {
  const saveDirectory = app.commandLine.getSwitchValue('save-directory');
  if (saveDirectory) {
    const path = join(saveDirectory, name);
    if (existsSync(path)) throw new UserError(`${name} exists already in ${saveDirectory}.`);
    return path;
  }
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    defaultPath: join(app.getPath('downloads'), name),
    filters: extension ? [{ name: `${extension} file`, extensions: [extension.slice(1)] }] : [],
  });
  if (canceled) return null;
  // The dialogs of Linux do not add the extension.
  const path = filePath.toLowerCase().endsWith(extension) ? filePath : filePath + extension;
  // The dialog asked about replacing the name as it was typed, and not about this one.
  if (path !== filePath && (await checkWritable(path)))
    throw new UserError(`${basename(path)} exists already. To replace it, give its name with the ending.`);
  return path;
}

export function desktopHost(window: BrowserWindow): Host {
  return {
    dataDir: join(app.getPath('userData'), 'workspace'),
    local: true,
    openPrinter,
    cipher: {
      encrypt: (text) => safeStorage.encryptStringAsync(text),
      decrypt: async (bytes) => (await safeStorage.decryptStringAsync(bytes)).result,
    },
    async deliver(name, write, kind) {
      const path = await chooseSavePath(window, name, kind === 'folder' ? '' : extname(name));
      if (path === null) return { kind: 'cancelled' };
      await write(path);
      return { kind: 'saved', name: basename(path) };
    },
  };
}
