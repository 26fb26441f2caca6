import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { type Context, Hono, type Next } from 'hono';
import pLimit from 'p-limit';
import { demoPrices } from '../commands/demo.ts';
import { InputError } from '../core/input-error.ts';
import { rewording } from '../core/notice.ts';
import { asLabel } from '../report/wording.ts';
import { runInChildProcess } from './child-process.ts';
import { dailyRoutes } from './daily/routes.ts';
import type { Jobs } from './jobs.ts';
import { sentJson, smallBody } from './requests.ts';
import { removalOf, removeResult } from './results/removal.ts';
import { entryOf, listResults, readStockChart, viewDocument, viewRun } from './results/results.ts';
import { studyOfRun, studyOfUpload } from './results/study-to-edit.ts';
import { readRiskRequest } from './risk-request.ts';
import { checkStudyRequest, choices, readStudyRequest } from './study-requests.ts';
import { Uploads } from './uploads.ts';
import { resultPath } from './workspace.ts';

/** Further inspections and measures of risk queue rather than fail, since a page is waiting for each. */
const INSPECTION_CONCURRENCY = 2;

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
    .get('/runs/:id/study', async (c) => c.json(await studyOfRun(workspace, c.req.param('id'))))
    .get('/uploads/study', async (c) => c.json(await studyOfUpload(workspace, c.req.query('path') ?? '')))
    .get('/results/:id', async (c) => c.json(await entryOf(workspace, c.req.param('id'))))
    .get('/results/:id/removal', async (c) => c.json(await removalOf(await resultPath(workspace, c.req.param('id')))))
    .post('/results/:id/removal', async (c) => {
      const folder = await resultPath(workspace, c.req.param('id'));
      await jobs.refresh(c.req.param('id'))?.cancel();
      return c.json(await removeResult(folder));
    })
    .get('/runs/:id/chart', async (c) => {
      const chart = await readStockChart(workspace, c.req.param('id'), c.req.query('symbol') ?? '');
      return c.body(new Uint8Array(chart), 200, { 'Content-Type': 'application/json', 'Content-Encoding': 'gzip' });
    })
    .get('/documents/:id', async (c) => c.json((await viewDocument(workspace, c.req.param('id'))) as object))
    .get('/files/:id/:name', async (c) =>
      download(c, await resultPath(workspace, c.req.param('id'), c.req.param('name'))),
    );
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
    .route('/', dailyRoutes(workspace, jobs));
}
