import type { ComponentChildren } from 'preact';
import { someOf } from '../../../core/words.ts';
import type { CheckedRequest, Options, Preflight, StudyRequest } from '../../../report/api-types.ts';
import { Code } from '../../blocks/blocks.tsx';
import type { FormContext } from '../../forms/fields.tsx';
import { Problems } from '../../forms/problems.tsx';
import { type Loading, useLoaded } from '../../parts/hooks.ts';
import { Button, Callout } from '../../parts/layout.tsx';
import { post, useAction } from '../api.ts';
import { type Prices, startJob } from '../draft.ts';

/** The schema's problems or, once there are none, those that show on the prices. */
export function useProblems(request: StudyRequest, inspection: Loading<Preflight | undefined>) {
  const checking = useLoaded(() => post<CheckedRequest>('check', request), [JSON.stringify(request)]);
  const { refused = [], obstacle, problems = [] } = (!inspection.isPending && inspection.value) || {};
  const ofPrices = [...refused.map(({ message }) => message), obstacle, inspection.error];
  const found = [...ofPrices, ...(request.recipe ? [] : problems)].filter((text) => text !== undefined);
  return {
    checked: checking.value,
    failure: checking.error,
    problems: checking.value?.problems.length ? checking.value.problems : found,
    isPending: checking.isPending || inspection.isPending,
  };
}

interface Props extends Omit<ReturnType<typeof useProblems>, 'problems'> {
  readonly prices: Prices;
  readonly request: StudyRequest;
  readonly context: FormContext;
  /** Every value on the form. */
  readonly values: Options;
  /** What has yet to be given. */
  readonly lacks?: ComponentChildren;
  readonly action: string;
  readonly onReset?: () => void;
}

/** What stands in a job's way, the button that starts it, and the same job for a terminal. */
export function RunPanel({
  prices,
  request,
  context,
  values,
  lacks,
  action,
  onReset,
  checked,
  failure,
  isPending,
}: Props) {
  const { isBusy, error = failure, act } = useAction();
  const names = [...prices.tickers, ...prices.files.map(({ name }) => name)];
  const isBlocked = Boolean(lacks) || context.problems.length > 0;
  return (
    <aside class="card">
      {names.length > 0 && <p class="note">Prices: {someOf(names)}</p>}
      {lacks && <Callout tone="warning">{lacks}</Callout>}
      <Problems context={context} config={values} />
      {error && <Callout tone="bad">{error}</Callout>}
      <Button look="primary" disabled={isBusy || isPending || isBlocked} onClick={() => act(() => startJob(request))}>
        {action}
      </Button>
      {onReset && (
        <Button look="link" onClick={onReset}>
          Go back to the defaults
        </Button>
      )}
      {checked?.command && !isBlocked && (
        <>
          <h3>The same from a terminal</h3>
          {checked.yaml && <p class="note">Save this as study.yaml, then run the command under it.</p>}
          {checked.yaml && <Code code={checked.yaml} />}
          <Code code={checked.command} />
        </>
      )}
    </aside>
  );
}
