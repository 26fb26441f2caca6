import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { InputError } from '../core/input-error.ts';
import { DEFAULT_WORKSPACE } from '../io/output-folder.ts';
import { readWebFile, stylesOf } from '../io/reports/report-page.ts';
import { api } from './api.ts';
import { ownPagesOnly, securityHeaders } from './guard.ts';
import { Jobs } from './jobs.ts';
import { openWorkspace } from './workspace.ts';

const LOOPBACK = '127.0.0.1';
const DEFAULT_PORT = 8733;

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>treecast</title>
<link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="/app.css">
<noscript>treecast needs JavaScript.</noscript>
<div id="page"></div>
<script src="/app.js"></script>
</html>
`;
const ICON =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#2b59e0"/><path d="M5 12h4l4-5h6M9 12l4 5h6M13 7l3 5h3" fill="none" stroke="#fff" stroke-width="2"/></svg>';

interface ServeOptions {
  /** 0 takes any free one. Default: 8733. */
  readonly port?: number;
  /** The folder of runs, and the only one that the app reads and writes. Default: `runs`. */
  readonly workspace?: string;
}

interface WebApp {
  readonly url: string;
  readonly workspace: string;
  /** Stops the server and any run under way. */
  close(): Promise<void>;
}

/** Browsers log every 4xx reply as an error, so the app's page sends `Prefer: refusal=200` and reads the body. */
function refusal(error: Error, context: Context): Response {
  const usual = error instanceof InputError ? 400 : 500;
  const status = error instanceof HTTPException ? error.status : usual;
  const isPlain = status !== 500 && status !== 403 && context.req.header('prefer') === 'refusal=200';
  return context.json({ refusal: error.message }, isPlain ? 200 : status);
}

/** Starts the web app, on this machine alone. */
export async function serve({
  port = DEFAULT_PORT,
  workspace: folder = DEFAULT_WORKSPACE,
}: ServeOptions = {}): Promise<WebApp> {
  const workspace = await openWorkspace(folder);
  const jobs = new Jobs(workspace);
  const [script, styles] = await Promise.all([readWebFile('app.js'), stylesOf('app')]);
  const app = new Hono()
    .use(securityHeaders, ownPagesOnly)
    .get('/', (c) => c.html(PAGE))
    .get('/app.js', (c) => c.body(script, 200, { 'Content-Type': 'text/javascript; charset=utf-8' }))
    .get('/app.css', (c) => c.body(styles, 200, { 'Content-Type': 'text/css; charset=utf-8' }))
    .get('/icon.svg', (c) => c.body(ICON, 200, { 'Content-Type': 'image/svg+xml' }))
    .route('/api', api(workspace, jobs))
    .onError(refusal);

  const server = createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }) as Server;
  await once(server.listen(port, LOOPBACK), 'listening').catch((error: NodeJS.ErrnoException) => {
    const problem = { EADDRINUSE: 'is in use', EACCES: 'is not open to you' }[error.code ?? ''];
    throw problem ? new InputError(`Port ${port} ${problem}. Choose another with \`port\`.`) : error;
  });
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    workspace,
    async close() {
      server.close().closeAllConnections();
      await jobs.cancelAll();
    },
  };
}
