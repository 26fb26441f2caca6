import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** The width of the element that takes the ref; 0 until it is known. */
export function useWidth() {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = ref.current as HTMLDivElement;
    const observer = new ResizeObserver(() => requestAnimationFrame(() => setWidth(element.clientWidth)));
    setWidth(element.clientWidth);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, width] as const;
}

export interface Loading<Value> {
  readonly value?: Value;
  readonly error?: string;
  /** While true, `value` is the one from before the keys changed. */
  readonly isPending: boolean;
}

/** Loads again whenever a key changes, and drops an answer that has been overtaken. */
export function useLoaded<Value>(load: () => Promise<Value>, keys: readonly unknown[]): Loading<Value> {
  const [state, setState] = useState<Loading<Value>>({ isPending: true });
  useLayoutEffect(() => {
    let isWanted = true;
    setState(({ value }) => ({ value, isPending: true }));
    load().then(
      (value) => isWanted && setState({ value, isPending: false }),
      (error: Error) => isWanted && setState({ error: error.message, isPending: false }),
    );
    return () => {
      isWanted = false;
    };
  }, keys);
  return state;
}

export function useEvent(target: EventTarget, name: string, listener: () => void): void {
  useLayoutEffect(() => {
    target.addEventListener(name, listener);
    return () => target.removeEventListener(name, listener);
  }, [target, name, listener]);
}

/** State that is saved in `sessionStorage`, so that a reload loses nothing. */
export function useSessionState<State extends object>(
  name: string,
  empty: State,
): [State, (changes: Partial<State>) => void] {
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
