import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { createSecureServer } from 'node:http2';
import { scratch } from './audit.ts';
import { type Hit, listen, listener, type Routes } from './site.ts';

/** Paths of PEM files. */
interface Identity {
  key: string;
  certificate: string;
}

const CA_EXTENSION = 'keyUsage=keyCertSign';
const HOST_EXTENSION = 'subjectAltName=IP:127.0.0.1,DNS:localhost';
const CA_ISSUERS_EXTENSION = 'authorityInfoAccess=caIssuers;URI:http://127.0.0.1:1/intermediate.der';

function issueCertificate(name: string, extensions: string[], issuer?: Identity): Identity {
  const [key, certificate] = [scratch('key'), scratch('pem')];
  const signing = issuer ? ['-CA', issuer.certificate, '-CAkey', issuer.key] : [];
  const kind = ['-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-days', '30'];
  const additions = extensions.flatMap((extension) => ['-addext', extension]);
  execFileSync(
    'openssl',
    ['req', ...kind, '-subj', `/CN=${name}`, ...additions, '-keyout', key, '-out', certificate, ...signing],
    { stdio: 'pipe' },
  );
  return { key, certificate };
}

const LEAF_EXTENSIONS = {
  complete: [HOST_EXTENSION, CA_ISSUERS_EXTENSION],
  incomplete: [HOST_EXTENSION, CA_ISSUERS_EXTENSION],
  'incomplete-without-ca-issuers': [HOST_EXTENSION, 'authorityInfoAccess=OCSP;URI:http://127.0.0.1:1/'],
  'incomplete-for-other-host': ['subjectAltName=DNS:other.test', CA_ISSUERS_EXTENSION],
  'self-signed': [HOST_EXTENSION, CA_ISSUERS_EXTENSION],
};
export type ChainKind = keyof typeof LEAF_EXTENSIONS;

/** Returns a server's `key` and `cert` under a new root, whose file is `root`. */
export function issueChain(kind: ChainKind) {
  const root = issueCertificate(`Test root ${randomUUID()}`, [CA_EXTENSION]);
  const intermediate = issueCertificate('Test intermediate', [CA_EXTENSION], root);
  const leaf = issueCertificate('Test site', LEAF_EXTENSIONS[kind], kind === 'self-signed' ? undefined : intermediate);
  const cert = [leaf, ...(kind === 'complete' ? [intermediate] : [])]
    .map(({ certificate }) => readFileSync(certificate))
    .join('');
  return { key: readFileSync(leaf.key), cert, root: root.certificate, intermediate };
}

/** Serves HTTP/2 and HTTP/1.1 under a new root, whose file is `root`. */
export async function serveSecurely(routes: Routes | RequestListener, chain: ChainKind) {
  const { key, cert, root } = issueChain(chain);
  const hits: Hit[] = [];
  const server = createSecureServer(
    { key, cert, allowHTTP1: true },
    (typeof routes === 'function' ? routes : listener(routes, hits)) as never,
  );
  const { port } = await listen(server);
  return { url: `https://127.0.0.1:${port}/`, root, hits };
}
