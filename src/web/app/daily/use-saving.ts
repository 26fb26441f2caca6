import { useRef, useState } from 'preact/hooks';
import { post } from '../api.ts';

/** Sends changes to the server one after another. Those that could not be saved go again with the next. */
export function useSaving<Changes extends object>(path: string) {
  const [saveError, setError] = useState<string>();
  const unsaved = useRef<Partial<Changes>>({});
  const queue = useRef(Promise.resolve(true));
  const send = async () => {
    const changes = unsaved.current;
    if (Object.keys(changes).length === 0) return true;
    try {
      await post(path, changes);
      if (unsaved.current === changes) unsaved.current = {};
      setError(undefined);
      return true;
    } catch (error) {
      setError(`Your changes have not been saved. ${(error as Error).message}`);
      return false;
    }
  };
  /** Resolves to whether all is saved. */
  const save = (changes: Partial<Changes> = {}) => {
    unsaved.current = { ...unsaved.current, ...changes };
    queue.current = queue.current.then(send);
    return queue.current;
  };
  return { save, saveError };
}
