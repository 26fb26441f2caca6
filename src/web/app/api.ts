import { useEffect, useRef, useState } from 'preact/hooks';
import { useLoaded } from '../parts/hooks.ts';

const POLL_MS = 300;
const RETRY_MS = 1000;
/** So many polls in a row may fail before the page says so. */
const MAX_SILENT_RETRIES = 5;
const NO_ANSWER =
  'treecast does not answer just now. Any run goes on while its terminal is open. If that was closed, start "treecast serve" again.';

/** A path whose parts may be any text. */
export const pathOf = (...parts: string[]) => parts.map(encodeURIComponent).join('/');
export const pageLink = (...parts: string[]) => `#/${pathOf(...parts)}`;

async function ask<Answer>(path: string, request: RequestInit = {}): Promise<Answer> {
  const answer = await fetch(`/api/${path}`, { ...request, headers: { Prefer: 'refusal=200' } })
    .then((response) => response.json())
    .catch(() => {
      throw new Error(NO_ANSWER);
    });
  if (answer.refusal !== undefined) throw new Error(answer.refusal);
  return answer;
}

export const get = <Answer>(path: string) => ask<Answer>(path);

export function post<Answer>(path: string, body?: object, signal?: AbortSignal): Promise<Answer> {
  return ask(path, { method: 'POST', body: body instanceof Blob ? body : JSON.stringify(body), signal });
}

/** Asks again for as long as the answer is unfinished or does not come, and on `askAgain`. */
export function usePolled<Answer>(path: string, isUnfinished: (answer: Answer) => boolean) {
  const [round, setRound] = useState(0);
  const askAgain = () => setRound((before) => before + 1);
  const last = useRef<{ value?: Answer; failures: number }>({ failures: 0 });
  const loading = useLoaded(async () => {
    try {
      last.current = { value: await get<Answer>(path), failures: 0 };
    } catch (error) {
      if ((error as Error).message !== NO_ANSWER) {
        last.current = { failures: 0 };
        throw error;
      }
      last.current.failures++;
    }
    return last.current.value;
  }, [path, round]);
  const { failures } = last.current;
  useEffect(() => {
    if (loading.isPending || !(failures > 0 || (loading.value && isUnfinished(loading.value)))) return undefined;
    const timer = setTimeout(askAgain, failures > 0 ? RETRY_MS : POLL_MS);
    return () => clearTimeout(timer);
  }, [loading]);
  return {
    ...loading,
    ...(failures > MAX_SILENT_RETRIES && { error: `${NO_ANSWER} This page keeps trying.` }),
    askAgain,
  };
}

/** For a button that asks something of the server. */
export function useAction() {
  const [state, setState] = useState<{ isBusy: boolean; error?: string }>({ isBusy: false });
  const act = (action: () => Promise<unknown>) => {
    setState({ isBusy: true });
    action().then(
      () => setState({ isBusy: false }),
      (error: Error) => setState({ isBusy: false, error: error.message }),
    );
  };
  return { ...state, act };
}
