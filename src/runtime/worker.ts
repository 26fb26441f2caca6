export { performTask as default } from './tasks.ts';

/** The task that the pool sends only to have a thread started. */
export function wake(): void {}
