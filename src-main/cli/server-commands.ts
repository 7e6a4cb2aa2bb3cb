import { type Command, InvalidArgumentError, Option } from 'commander';
import { numberFrom } from './parsers.ts';

function publicUrlFrom(text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url;
  throw new InvalidArgumentError('Write it as https://name or https://name:port, with no path.');
}

const administration = () => import('./administering.ts');

function addServe(program: Command): void {
  program
    .command('serve')
    .description('host the app for a team, and print its address')
    .option('--port <n>', 'the port (default: 7483)', numberFrom(0, 65_535, true))
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--data <folder>', 'where projects and audits are kept')
    .option('--tls-cert <file>', 'speak HTTPS with this certificate and its chain, in PEM')
    .option('--tls-key <file>', 'the private key of that certificate, in PEM')
    .option('--public-url <url>', 'where colleagues reach the server, such as the address of its proxy', publicUrlFrom)
    .option('--new-key', 'revoke the admin keys that earlier starts printed')
    .action(async ({ port, host, data, tlsCert, tlsKey, publicUrl, newKey }, command: Command) => {
      if (!tlsCert !== !tlsKey) command.error('error: --tls-cert and --tls-key go together');
      const tls = tlsCert && { cert: tlsCert, key: tlsKey };
      const { serve } = await import('../server/serve.ts');
      const server = await serve({ port, host, dataDir: data, tls, publicUrl, newKey });
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => server.close());
      console.log(server.url);
      console.error(
        'Open this address in a browser. It holds an admin key, so keep it private. Ctrl+C stops the server.',
      );
      if (!/^(https:|http:\/\/(127\.|localhost:|\[::1\]))/.test(server.url)) {
        console.error('Keys and audits will cross the network unencrypted: see --tls-cert, or put a proxy in front.');
      }
    });
}

function addAdministration(program: Command): void {
  const server = program
    .command('server')
    .description('look at or administer a running server')
    .addOption(new Option('--address <url>', 'its address, with the key').env('SITEWALK_SERVER').makeOptionMandatory());
  const address = (): string => server.opts().address;
  server
    .command('status')
    .description('show its threads, memory, disk and queue')
    .action(async () => (await administration()).showStatus(address()));
  server
    .command('settings')
    .description('show its settings, after changing any that are given')
    .argument('[changes...]', 'such as capacity=16 reserved=3 concurrent=true')
    .action(async (changes: string[]) => (await administration()).changeSettings(address(), changes));
  server
    .command('keys')
    .description('list the user keys')
    .action(async () => (await administration()).listKeys(address()));
  server
    .command('add-key')
    .description('make a user key, and print the address to pass on')
    .argument('<name>')
    .action(async (name: string) => (await administration()).addKey(address(), name));
  server
    .command('revoke-key')
    .description('revoke a user key, and disconnect whoever uses it')
    .argument('<name>')
    .action(async (name: string) => (await administration()).revokeKey(address(), name));
}

export function addServerCommands(program: Command): void {
  addServe(program);
  addAdministration(program);
}
