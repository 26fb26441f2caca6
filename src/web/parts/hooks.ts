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

// A page opened from a file, or in a sandbox, may be denied storage. Its state then lasts until it is left.
export function readSession<State>(name: string): Partial<State> {
  try {
    return JSON.parse(sessionStorage.getItem(`treecast ${name}`) ?? '{}');
  } catch {
    return {};
  }
}

export function writeSession(name: string, state: object): void {
  try {
    sessionStorage.setItem(`treecast ${name}`, JSON.stringify(state));
  } catch {}
}

/** State that is saved in `sessionStorage`, so that a reload loses nothing. */
export function useSessionState<State extends object>(
  name: string,
  empty: State,
): [State, (changes: Partial<State>) => void] {
  const [state, setState] = useState<State>(() => ({ ...empty, ...readSession<State>(name) }));
  const change = (changes: Partial<State>) =>
    setState((before) => {
      const after = { ...before, ...changes };
      writeSession(name, after);
      return after;
    });
  return [state, change];
}

/** Session state that belongs to the page on show, and is there again after Back. A report is one page throughout. */
export function usePageState<State extends object>(name: string, empty: State) {
  const [page] = useState(() => location.pathname + (location.hash.startsWith('#/') ? location.hash : ''));
  return useSessionState(`${name} on ${page}`, empty);
}
