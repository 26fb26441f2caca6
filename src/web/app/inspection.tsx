import { useEffect, useRef, useState } from 'preact/hooks';
import { counted } from '../../core/words.ts';
import type { Options, Preflight, StudyRequest } from '../../report/api-types.ts';
import { withOption } from '../../report/option-schema.ts';
import { READING_OPTIONS } from '../../report/wording.ts';
import { Fields } from '../forms/fields.tsx';
import { useLoaded } from '../parts/hooks.ts';
import { Bullets, Button, Callout } from '../parts/layout.tsx';
import { post } from './api.ts';
import { type Draft, type DraftProps, defaultRequest, pricesOf } from './draft.ts';
import { keyOfFile, labelOfFile } from './file-list.ts';

/** A debounce, so that the prices are not read again at each keystroke in an option. */
const PAUSE_MS = 250;

/** What the draft's prices hold, and what would stop this study of them. Reading stops once its answer is not wanted. */
export function useInspection(draft: Draft, request: StudyRequest = defaultRequest(draft)) {
  const reading = useRef<AbortController>(undefined);
  useEffect(() => () => reading.current?.abort(), []);
  return useLoaded(async () => {
    reading.current?.abort();
    if (pricesOf(draft).length === 0) return undefined;
    reading.current = new AbortController();
    const { signal } = reading.current;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    return post<Preflight>('inspect', request, signal);
  }, [JSON.stringify(request)]);
}

type Props = DraftProps & { readonly refused?: Preflight['refused'] };

export function RefusedFiles({ draft, change, refused = [] }: Props) {
  if (refused.length === 0) return null;
  const remove = () => change({ files: draft.files.filter((file) => !refused.some(({ path }) => path === file.path)) });
  return (
    <Callout tone="bad" title={`${counted(refused.length, 'file')} could not be read`}>
      <Bullets items={refused.map(({ message }) => message)} />
      <p>
        <Button look="link" onClick={remove}>
          Leave {refused.length > 1 ? 'them' : 'it'} out
        </Button>{' '}
        or set the reading options, below.
      </p>
    </Callout>
  );
}

/** They are for one file, at first the one that was refused, unless the user chooses all. */
export function ReadingOptions({ draft: { data, files }, change, choices: { schema }, refused = [] }: Props) {
  const [hasOptions] = useState(Object.keys(data).length > 0);
  const [chosen, choose] = useState<string>();
  const fileAt = (wanted?: string) => files.find(({ path }) => path === wanted);
  const file = chosen === '' ? undefined : (fileAt(chosen) ?? fileAt(refused[0]?.path) ?? files[0]);
  const byFile = data.files as Record<string, Options> | undefined;
  const key = file && keyOfFile(file, files);
  const setOptions = (options?: Options) => {
    choose(file?.path ?? '');
    change({ data: (key ? withOption(data, 'files', withOption(byFile, key, options)) : options) ?? {} });
  };
  return (
    <details open={hasOptions}>
      <summary>Reading options, for a file that was refused or misread</summary>
      <div class="fields">
        <label class="field">
          For
          <select value={file?.path ?? ''} onChange={({ currentTarget }) => choose(currentTarget.value)}>
            {files.map((one) => (
              <option key={one.path} value={one.path}>
                {labelOfFile(one, files)}
              </option>
            ))}
            <option value="">All files and tickers</option>
          </select>
        </label>
        <Fields
          context={{ root: schema, problems: [] }}
          path={['data']}
          schema={schema.properties?.data ?? {}}
          names={READING_OPTIONS.filter((name) => !file || name !== 'source')}
          shown={Infinity}
          value={key ? byFile?.[key] : data}
          onChange={setOptions}
        />
      </div>
    </details>
  );
}
