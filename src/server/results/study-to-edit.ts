// A run's study, or a dropped study.yaml, for the set-up form.

import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { namesTickers } from '../../commands/inputs/gather-prices.ts';
import { locateInputs, mapPaths } from '../../commands/inputs/study-paths.ts';
import { readConfig } from '../../io/config-file.ts';
import type { StudyToEdit } from '../../report/api-types.ts';
import { type Idea, ideaSchema, isFromFile, parseIdea } from '../../study/idea.ts';
import { parseStudy, type Study } from '../../study/schema.ts';
import { withFileNames } from '../uploads.ts';
import { checkInput, isInside, resultPath } from '../workspace.ts';
import { ownSettings } from './own-settings.ts';

/** A backtest's config has options that a study lacks: its horizon, at least. */
const isIdeaConfig = (config: object) => Object.keys(ideaSchema.shape).some((name) => name in config);

async function readEither(path: string): Promise<Study | Idea> {
  const config = await readConfig(path);
  return (isIdeaConfig(config) ? parseIdea : parseStudy)(config, path);
}

function ideaFormOf(idea: Idea): StudyToEdit['form'] {
  if (idea.rule !== undefined) return 'rule';
  return isFromFile(idea) ? 'predictions' : 'portfolio';
}

/** Paths in the workspace come to count from it. Any others stay as they are, for the form to refuse. */
function toEdit(workspace: string, saved: Study, bases: readonly string[]): StudyToEdit {
  const found = new Set<string>();
  const study = mapPaths(saved, workspace, (written) => {
    const path = bases.map((base) => resolve(base, written)).find((one) => isInside(workspace, one) && existsSync(one));
    if (path === undefined) return written;
    const inside = relative(workspace, path) || '.';
    found.add(inside);
    return inside;
  });
  const paths = study.prices.filter((name) => !namesTickers(name, workspace));
  return {
    config: ownSettings(study, isIdeaConfig(study) ? parseIdea : parseStudy),
    form: isIdeaConfig(study) ? ideaFormOf(study as Idea) : undefined,
    tickers: study.prices.filter((name) => !paths.includes(name)).flatMap((name) => name.split(',')),
    files: paths.filter((path) => found.has(path)).map((path) => ({ name: basename(path), path })),
    missing: paths.filter((path) => !found.has(path)).map((path) => basename(path)),
  };
}

export async function studyOfRun(workspace: string, id: string): Promise<StudyToEdit> {
  const path = await resultPath(workspace, id, 'study.yaml');
  return toEdit(workspace, locateInputs(await readEither(path), dirname(path)).study, [workspace]);
}

/** A browser does not say where a file was, so its paths are tried from the workspace, its parent and a run's folder. */
export async function studyOfUpload(workspace: string, upload: string): Promise<StudyToEdit> {
  await checkInput(workspace, upload);
  const path = resolve(workspace, upload);
  try {
    const bases = [workspace, join(workspace, 'run'), join(workspace, '..')];
    return toEdit(workspace, await readEither(path), bases);
  } catch (error) {
    throw Object.assign(error as Error, { message: withFileNames((error as Error).message, workspace) });
  }
}
