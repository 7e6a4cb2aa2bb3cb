import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratch } from './audit.ts';
import { listen } from './site.ts';

/** Real nginx on loopback, with `lines` in its server block, until the test ends. It has a proxy cache named `pages`. */
export async function startNginx(lines: string): Promise<string> {
  const { port, close } = await listen(createServer());
  close();
  const folder = scratch('nginx');
  mkdirSync(folder);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${folder};`);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid ${folder}/pid; events {}
     http { access_log off; proxy_cache_path ${folder}/cache keys_zone=pages:1m; ${temporary.join(' ')} server { listen 127.0.0.1:${port}; ${lines} } }`,
  );
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn('nginx', ['-e', 'stderr', '-c', join(folder, 'nginx.conf')], { env, stdio: 'inherit' });
  onTestFinished(() => void child.kill());
  const origin = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${origin}/robots.txt`).catch(() => null))) {
    if (child.exitCode !== null) throw new Error('nginx refused its configuration');
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return origin;
}
