import { Access } from '../../../src-shared/settings.ts';
import { UserError } from '../../../src-shared/user-error.ts';
import { BrowserSource } from '../../render/browser.ts';
import { findChrome } from '../../render/find-chrome.ts';
import { takeInstance } from '../../render/instances.ts';
import { PRINT_OPTIONS, type Printer, WHEN_READY } from './printer.ts';

export async function openChromePrinter(chromePath?: string): Promise<Printer> {
  if (!chromePath && !(await findChrome())) {
    throw new UserError('A PDF needs Chrome, Edge or Chromium, and none was found (an HTML report needs none).', {
      kind: 'get-chrome',
    });
  }
  const [source] = (await BrowserSource.all(Access.parse({ chromePath }))) as [BrowserSource];
  const { session } = await source.get();

  async function print(html: string): Promise<Uint8Array> {
    const { targetId } = await session.send('Target.createTarget', { url: 'about:blank' });
    const { sessionId } = await session.send('Target.attachToTarget', { targetId, flatten: true });
    const page = session.connection()?.session(sessionId);
    if (!page) throw new UserError('Chrome closed before the report was printed.');
    const { frameTree } = await page.send('Page.getFrameTree');
    await page.send('Page.setDocumentContent', { frameId: frameTree.frame.id, html });
    await page.send('Runtime.evaluate', { expression: WHEN_READY, awaitPromise: true });
    const { data } = await page.send('Page.printToPDF', PRINT_OPTIONS);
    return Buffer.from(data, 'base64');
  }

  return {
    async print(html) {
      const release = await takeInstance();
      return print(html).finally(release);
    },
    close: () => source.close(),
  };
}
