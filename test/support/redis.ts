import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { treecast } from './cli.ts';
import { scratchFolder } from './scratch.ts';

const children = [];

export function killStarted() {
  for (const child of children.splice(0)) child.kill('SIGKILL');
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Resolves once a child has printed the words, and kills it when the test file ends. */
export function started(child, words) {
  children.push(child);
  let printed = '';
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        printed += text;
        if (printed.includes(words)) resolve(child);
      });
    }
    child.on('close', () => reject(new Error(printed)));
  });
}

function tlsSettings(folder, port) {
  const [key, certificate] = [join(folder, 'key.pem'), join(folder, 'certificate.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext';
  const names = 'subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), names, '-keyout', key, '-out', certificate], { stdio: 'ignore' });
  return { port: 0, 'tls-port': port, 'tls-key-file': key, 'tls-cert-file': certificate, 'tls-auth-clients': 'no' };
}

/** A Redis of the test's own, on loopback. */
export async function startRedis({ password = '', tls = false, port = 0, timeout = 0 } = {}) {
  port ||= await freePort();
  const dir = scratchFolder();
  const settings = {
    bind: '127.0.0.1',
    port,
    dir,
    timeout,
    save: '',
    requirepass: password,
    ...(tls && tlsSettings(dir, port)),
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const child = await started(spawn('redis-server', flags), 'Ready to accept connections');
  const url = `${tls ? 'rediss' : 'redis'}://${password && `:${encodeURIComponent(password)}@`}127.0.0.1:${port}`;
  return { url, port, child, certificate: settings['tls-cert-file'] };
}

/** A `treecast worker` on one thread. `finished` gives its status and output. */
export async function startWorker(url, env = {}) {
  const finished = treecast(['worker', '--queue', url, '--threads', '1'], { env });
  return { child: await started(finished.child, 'is taking jobs'), finished };
}
