import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { type Context, Hono, type Next } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import pLimit from 'p-limit';
import { demoPrices } from '../commands/demo.ts';
import { InputError } from '../core/input-error.ts';
import { rewording } from '../core/notice.ts';
import type { RefreshJob } from '../report/api-types.ts';
import { asLabel } from '../report/wording.ts';
import { runInChildProcess } from './child-process.ts';
import type { Jobs } from './jobs.ts';
import { liveUse, readRefresh } from './refresh.ts';
import { listResults, readStockChart, viewDocument, viewRun } from './results.ts';
import { readRiskRequest } from './risk-request.ts';
import { checkStudyRequest, choices, readStudyRequest } from './study-requests.ts';
import { Uploads } from './uploads.ts';
import { resultPath } from './workspace.ts';

const MAX_REQUEST_BYTES = 2_000_000;
/** Further inspections and measures of risk queue rather than fail, since a page is waiting for each. */
const INSPECTION_CONCURRENCY = 2;

const smallBody = bodyLimit({
  maxSize: MAX_REQUEST_BYTES,
  onError: () => {
    throw new HTTPException(413, { message: 'This request is too large. Use the command line for so many files.' });
  },
});

function sentJson({ req }: Context): Promise<unknown> {
  return req.json().catch(() => {
    throw new InputError('The request is not JSON.');
  });
}

async function download(context: Context, path: string): Promise<Response> {
  const file = await stat(path);
  if (!file.isFile()) throw new InputError(`${basename(path)} is not a file.`);
  const name = encodeURIComponent(basename(path)).replace(/['()*]/g, '_');
  return context.body(Readable.toWeb(createReadStream(path)) as ReadableStream, 200, {
    'Content-Type': 'application/octet-stream',
    'Content-Length': String(file.size),
    'Content-Disposition': `attachment; filename*=UTF-8''${name}`,
  });
}

function uploadRoutes(uploads: Uploads): Hono {
  return new Hono()
    .get('/room', async (c) => {
      await uploads.expect(c.req.query('name') ?? '', Number(c.req.query('bytes')) || 0);
      return c.json({});
    })
    .post('/uploads', async (c) => {
      const name = c.req.query('name') ?? '';
      const savedAt = new Date(Math.min(Number(c.req.query('savedAt')) || Infinity, Date.now()));
      const bytes = Number(c.req.header('content-length') ?? 0);
      const content = (c.req.raw.body ?? []) as AsyncIterable<Uint8Array>;
      return c.json(await uploads.save({ name, savedAt, bytes, content }));
    })
    .post('/demo', async (c) => {
      const content = [await readFile(demoPrices)];
      return c.json(await uploads.save({ name: basename(demoPrices), savedAt: new Date(), bytes: 0, content }));
    });
}

function studyRoutes(workspace: string, jobs: Jobs): Hono {
  const inTurn = pLimit(INSPECTION_CONCURRENCY);
  const sentRequest = async (context: Context) => readStudyRequest(workspace, await sentJson(context));
  return new Hono()
    .get('/choices', (c) => c.json(choices()))
    .post('/inspect', smallBody, async (c) => {
      const plan = await sentRequest(c);
      return c.json(await inTurn(() => runInChildProcess(workspace, 'inspect', plan, { signal: c.req.raw.signal })));
    })
    .post('/risk', smallBody, async (c) => {
      const request = await readRiskRequest(workspace, await sentJson(c));
      return c.json(await inTurn(() => runInChildProcess(workspace, 'risk', request, { signal: c.req.raw.signal })));
    })
    .post('/check', smallBody, async (c) => c.json(await checkStudyRequest(workspace, await sentJson(c))))
    .post('/jobs', smallBody, async (c) => c.json(jobs.startStudy(await sentRequest(c))))
    .get('/jobs/:id', (c) => c.json(jobs.study(c.req.param('id')).status))
    .post('/jobs/:id/cancel', async (c) => c.json(await jobs.study(c.req.param('id')).cancel()));
}

function resultRoutes(workspace: string, jobs: Jobs): Hono {
  return new Hono()
    .get('/history', async (c) => c.json({ entries: await listResults(workspace), jobs: jobs.studies() }))
    .get('/runs/:id', async (c) => c.json(await viewRun(workspace, c.req.param('id'))))
    .get('/runs/:id/chart', async (c) => {
      const chart = await readStockChart(workspace, c.req.param('id'), c.req.query('symbol') ?? '');
      return c.body(new Uint8Array(chart), 200, { 'Content-Type': 'application/json', 'Content-Encoding': 'gzip' });
    })
    .get('/documents/:id', async (c) => c.json((await viewDocument(workspace, c.req.param('id'))) as object))
    .get('/files/:id/:name', async (c) =>
      download(c, await resultPath(workspace, c.req.param('id'), c.req.param('name'))),
    );
}

function liveRoutes(workspace: string, jobs: Jobs): Hono {
  return new Hono()
    .get('/runs/:id/live', async (c) => c.json(await liveUse(workspace, c.req.param('id'))))
    .get('/runs/:id/refresh', (c) => c.json(jobs.refresh(c.req.param('id'))?.status ?? {}))
    .post('/runs/:id/refresh/cancel', async (c) => c.json((await jobs.refresh(c.req.param('id'))?.cancel()) ?? {}))
    .post('/runs/:id/:kind{signals|track}', smallBody, async (c) => {
      const { id, kind } = c.req.param();
      const refresh = await readRefresh(workspace, id, await sentJson(c));
      return c.json(jobs.startRefresh(id, kind as RefreshJob['kind'], refresh));
    });
}

/** Every answer and refusal names an option by the label of its field. */
async function labelOptions(context: Context, next: Next): Promise<void> {
  await next();
  const { headers } = context.res;
  if (!headers.get('Content-Type')?.startsWith('application/json') || headers.has('Content-Encoding')) return;
  context.res = new Response(JSON.stringify(await context.res.json(), rewording(asLabel)), context.res);
}

export function api(workspace: string, jobs: Jobs): Hono {
  return new Hono()
    .use(labelOptions)
    .route('/', uploadRoutes(new Uploads(workspace)))
    .route('/', studyRoutes(workspace, jobs))
    .route('/', resultRoutes(workspace, jobs))
    .route('/', liveRoutes(workspace, jobs));
}
