import { readSession, writeSession } from '../parts/hooks.ts';

const KEY = `place in ${location.pathname}`;
const USER_EVENTS = ['wheel', 'pointerdown', 'keydown', 'hashchange'];

/**
 * A browser looks for its place before the report is drawn, and finds none. This goes where the reader was before a
 * reload or else to the `target`, and stays there while charts arrive above it, until the reader moves.
 */
export function restorePlace(target: () => Element | null): void {
  const { hash, top } = readSession<{ hash: string; top: number }>(KEY);
  const go = () =>
    hash === location.hash ? scrollTo({ top, behavior: 'instant' }) : target()?.scrollIntoView({ behavior: 'instant' });
  const growth = new ResizeObserver(go);
  growth.observe(document.body);
  for (const name of USER_EVENTS) addEventListener(name, () => growth.disconnect(), { once: true });
  addEventListener('pagehide', () => writeSession(KEY, { hash: location.hash, top: scrollY }));
}
