import { resolve } from 'node:path';
import { app } from 'electron';

const auditsIn = (args: string[], folder: string) =>
  args.filter((arg) => /\.sitewalk$/i.test(arg)).map((arg) => resolve(folder, arg));

/** Gathers the audit files that the system hands over. Must be called before the app is ready, as macOS may do so by then. */
export function watchOpenedFiles(): (open: (path: string) => void) => void {
  const waiting = auditsIn(process.argv.slice(1), process.cwd());
  let take: (path: string) => unknown = (path) => waiting.push(path);
  app.on('open-file', (event, path) => {
    event.preventDefault();
    take(path);
  });
  app.on('second-instance', (_event, args, folder) => auditsIn(args, folder).map((path) => take(path)));
  return (open) => {
    take = open;
    for (const path of waiting.splice(0)) open(path);
  };
}
