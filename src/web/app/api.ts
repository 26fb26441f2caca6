import { useEffect, useState } from 'preact/hooks';
import { useLoaded } from '../parts/hooks.ts';

const POLL_MS = 300;

/** A path whose parts may be any text. */
export const pathOf = (...parts: string[]) => parts.map(encodeURIComponent).join('/');
export const pageLink = (...parts: string[]) => `#/${pathOf(...parts)}`;

async function ask<Answer>(path: string, request: RequestInit = {}): Promise<Answer> {
  const response = await fetch(`/api/${path}`, { ...request, headers: { Prefer: 'refusal=200' } }).catch(() => {
    throw new Error('treecast does not answer. Start it again with "treecast serve", then reload this page.');
  });
  const answer = await response.json();
  if (answer.refusal !== undefined) throw new Error(answer.refusal);
  return answer;
}

export const get = <Answer>(path: string) => ask<Answer>(path);

export function post<Answer>(path: string, body?: object, signal?: AbortSignal): Promise<Answer> {
  return ask(path, { method: 'POST', body: body instanceof Blob ? body : JSON.stringify(body), signal });
}

/** Asks again for as long as the answer is unfinished, and on `askAgain`. */
export function usePolled<Answer>(path: string, isUnfinished: (answer: Answer) => boolean) {
  const [round, setRound] = useState(0);
  const askAgain = () => setRound((before) => before + 1);
  const loading = useLoaded(() => get<Answer>(path), [path, round]);
  useEffect(() => {
    if (loading.isPending || !loading.value || !isUnfinished(loading.value)) return undefined;
    const timer = setTimeout(askAgain, POLL_MS);
    return () => clearTimeout(timer);
  }, [loading]);
  return { ...loading, askAgain };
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
