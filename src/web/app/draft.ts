import type { Choices, Job, Options, StudyRequest, Upload } from '../../report/api-types.ts';
import type { Tone } from '../../report/document.ts';
import { useSessionState } from '../parts/hooks.ts';
import { pageLink, post } from './api.ts';
import { dataForFiles } from './file-list.ts';

export interface Prices {
  readonly tickers: readonly string[];
  readonly files: readonly Upload[];
}

/** The study being put together. */
export interface Draft extends Prices {
  /** The `data` section, which stays when a recipe is chosen. */
  readonly data: Options;
  /** The rest of the config. Only what differs from the defaults is here. */
  readonly config: Options;
  readonly recipe?: string;
  /** Present when the recipe is to be replicated. */
  readonly recipeOptions?: Options;
  /** What to say of the saved study that filled it in, or could not. */
  readonly origin?: { readonly text: string; readonly tone: Tone; readonly link?: string };
}

export interface DraftProps {
  readonly draft: Draft;
  readonly change: (changes: Partial<Draft>) => void;
  readonly choices: Choices;
}

const EMPTY: Draft = { tickers: [], files: [], data: {}, config: {} };

export function useDraft() {
  const [draft, save] = useSessionState('draft', EMPTY);
  const change = (changes: Partial<Draft>) => {
    const hasPrices = pricesOf({ ...draft, ...changes }).length > 0;
    const data = changes.files && dataForFiles(draft.data, draft.files, changes.files);
    save({ ...(data && { data: hasPrices ? data : {} }), ...changes });
  };
  return [draft, change] as const;
}

export const pricesOf = ({ tickers, files }: Prices) => [...tickers, ...files.map(({ path }) => path)];

/** The default study on the draft's prices. */
export function defaultRequest(draft: Draft): StudyRequest {
  return { config: { prices: pricesOf(draft), ...(Object.keys(draft.data).length > 0 && { data: draft.data }) } };
}

export function requestOf(draft: Draft): StudyRequest {
  const { recipe, recipeOptions } = draft;
  const { config } = defaultRequest(draft);
  if (recipe && recipeOptions) return { config, recipe: { name: recipe, options: recipeOptions } };
  const data = { ...(draft.config.data as Options), ...draft.data };
  return { config: { ...config, ...draft.config, ...(Object.keys(data).length > 0 && { data }) } };
}

export async function startJob(request: StudyRequest): Promise<void> {
  location.hash = pageLink('jobs', (await post<Job>('jobs', request)).id);
}
