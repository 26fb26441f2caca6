import { groupBy } from '../../core/numeric/arrays.ts';
import { capitalised } from '../../core/words.ts';
import type { Block } from '../document.ts';
import { readableTimes } from '../run-words.ts';
import type { LastRefresh } from './daily-types.ts';

const NONE = 'no signal';
const ORDER = ['buy', 'sell', 'hold', NONE];

/** Which signals are not what they were on the last bar that the user saw. */
export function changeBlocks({ daily, before }: LastRefresh): Block[] {
  if (!before) return [];
  const [was, now] = [before, daily].map(({ signals }) => new Map(signals.map((one) => [one.symbol, one.signal])));
  const changes = [...new Set([...now.keys(), ...was.keys()])]
    .map((symbol) => ({ symbol, from: was.get(symbol) ?? NONE, to: now.get(symbol) ?? NONE }))
    .filter(({ from, to }) => from !== to)
    .sort((a, b) => ORDER.indexOf(a.to) - ORDER.indexOf(b.to));
  const lines = [...groupBy(changes, ({ from, to }) => `${capitalised(to)}, from ${from}`)].map(
    ([change, stocks]) => `${change}: ${stocks.map(({ symbol }) => symbol).join(', ')}`,
  );
  const title = `What changed since ${readableTimes(before.asOf)}`;
  return [{ kind: 'text', title, text: lines.length > 0 ? lines : 'No signal changed.' }];
}
