import { useState } from 'preact/hooks';
import { once } from '../../../core/lazy.ts';
import { type FunctionDescription, formulaFunctions, nameKey } from '../../../formula/catalog.ts';

const isIndicator = ({ group }: FunctionDescription) => Number(group === 'indicators');
const allFunctions = once(() => formulaFunctions().sort((a, b) => isIndicator(b) - isIndicator(a)));

/** For the arguments that have no default. */
const SAMPLES: Readonly<Record<string, string>> = {
  x: 'close',
  y: 'sma(close, 20)',
  condition: 'close > open',
  period: '20',
  fraction: '0.5',
};

/** A call that is valid as it stands, such as `sma(close, 20)`. */
export const sampleCall = ({ signature, lines }: FunctionDescription) =>
  signature.replace(/\w+ = ([^,)]+)|\w+(?=[,)])/g, (name, value) => value ?? SAMPLES[name] ?? name) +
  (lines.length > 0 ? `.${lines[0]}` : '');

/** Those with every word in their names or description. A name that starts with the search comes first. */
export function functionsMatching(search: string): FunctionDescription[] {
  const words = nameKey(search).match(/\S+/g) ?? [];
  const isNamed = ({ name, aliases }: FunctionDescription) =>
    [name, ...aliases].some((one) => nameKey(one).startsWith(words.join('')));
  return allFunctions()
    .filter(({ name, aliases, description, group }) =>
      words.every((word) => nameKey([name, ...aliases, description, group].join(' ')).includes(word)),
    )
    .sort((a, b) => Number(isNamed(b)) - Number(isNamed(a)));
}

function Matches({ onPick }: { onPick: (call: string) => void }) {
  const [search, setSearch] = useState('');
  const matches = functionsMatching(search);
  return (
    <>
      <input
        type="search"
        aria-label="Search the functions"
        placeholder="Search, as in average or rsi"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      {matches.length === 0 && <p class="note">No function has those words.</p>}
      <ul>
        {matches.map((one) => (
          <li key={one.name}>
            <button type="button" onClick={() => onPick(sampleCall(one))}>
              <code>{one.signature}</code>
              <small>
                {one.description.replaceAll('`', '')}
                {one.lines.length > 0 && `. After a dot: ${one.lines.join(', ')}`}
              </small>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

export function FunctionList({ onPick }: { onPick: (call: string) => void }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="functions" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Functions</summary>
      {isOpen && <Matches onPick={onPick} />}
    </details>
  );
}
