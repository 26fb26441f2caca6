import { useState } from 'preact/hooks';

/** State that the browser's tab keeps, so that a reload loses nothing. */
export function useKept<State extends object>(name: string, empty: State): [State, (changes: Partial<State>) => void] {
  const key = `treecast ${name}`;
  const [state, setState] = useState<State>(() => ({ ...empty, ...JSON.parse(sessionStorage.getItem(key) ?? '{}') }));
  const change = (changes: Partial<State>) =>
    setState((before) => {
      const after = { ...before, ...changes };
      sessionStorage.setItem(key, JSON.stringify(after));
      return after;
    });
  return [state, change];
}
