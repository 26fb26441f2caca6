import { existsSync } from 'node:fs';
import { mkdir, realpath } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { HTTPException } from 'hono/http-exception';
import { InputError } from '../core/input-error.ts';
import { explainFileError } from '../io/files.ts';
import { listFiles } from '../io/prices/list-files.ts';
import type { Idea } from '../study/idea.ts';
import type { Study } from '../study/schema.ts';

/** The workspace's real path, which is what every other function here takes. */
export async function openWorkspace(folder: string): Promise<string> {
  await mkdir(folder, { recursive: true }).catch(explainFileError(folder));
  return realpath(folder);
}

export function isInside(workspace: string, path: string): boolean {
  const steps = relative(workspace, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}

const staysInside = async (workspace: string, path: string) =>
  isInside(workspace, path) && (!existsSync(path) || isInside(workspace, await realpath(path)));

/** The path of a result's folder, or of a file in it. Each name is one step down, and no link may lead out. */
export async function resultPath(workspace: string, ...names: string[]): Promise<string> {
  const path = resolve(workspace, ...names);
  const arePlain = names.every((name) => /^[^./\\\0][^/\\\0]*$/.test(name));
  if (arePlain && existsSync(path) && (await staysInside(workspace, path))) return path;
  throw new HTTPException(404, {
    message: `The workspace has no ${names.join('/')}. It may have been moved or deleted.`,
  });
}

export async function checkInput(workspace: string, name: string): Promise<void> {
  const path = resolve(workspace, name);
  const check = async (found: string) => {
    if (await staysInside(workspace, found)) return;
    throw new InputError(
      `${name} is outside the workspace, where the web app does not read. Use the command line for it.`,
    );
  };
  await check(path);
  if (existsSync(path)) for (const file of await listFiles([path])) await check(file.path);
}

export const dataPaths = (data: Study['data']) => [...data.series, ...data.ownColumns, data.sectors, data.membership];

/** Refuses a study that would read outside the workspace or needs code. Tickers pass as names of files that are not there. */
export async function checkStudy(
  workspace: string,
  { prices, data, trading, label, customStrategy, signals, weights }: Study & Pick<Idea, 'signals' | 'weights'>,
): Promise<void> {
  if (label.kind === 'custom' || customStrategy !== undefined)
    throw new InputError('This study needs a plugin, and the web app runs no code of yours. Use the command line.');
  const inputs = [...prices, ...dataPaths(data), trading.benchmark, signals, weights];
  for (const name of inputs) if (name !== undefined) await checkInput(workspace, name);
}
