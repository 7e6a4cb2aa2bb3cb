import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/browser-site.ts';

test.runIf(process.platform === 'linux')('with no display, `npm start` says so and serves the interface', async () => {
  const home = await scratchFolder();
  const env = { ...process.env, HOME: home.path, DISPLAY: '', WAYLAND_DISPLAY: '' };
  const child = spawn(process.execPath, ['dist/main/launch.cjs'], { env });
  const said = text(child.stderr);
  try {
    const [address] = await once(child.stdout, 'data');
    expect(await (await fetch(String(address))).text()).toContain('<title>Sitewalk</title>');
  } finally {
    child.kill();
    await once(child, 'close');
    await home.remove();
  }
  expect(await said).toMatch(/^The desktop window cannot open \(there is no display\).*\n$/);
});
