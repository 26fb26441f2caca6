import { useState } from 'preact/hooks';
import { counted } from '../../../core/words.ts';
import type { Upload } from '../../../report/api-types.ts';
import { type Account, isEmpty } from '../../../report/app/account.ts';
import type { AddedFiles, DailySettings, LiveUse, NewerFile } from '../../../report/app/daily-types.ts';
import { textBlocks } from '../../../report/cells.ts';
import { readableTimes } from '../../../report/run-words.ts';
import { LABELS } from '../../../report/wording.ts';
import { Blocks } from '../../blocks/blocks.tsx';
import { Button, Callout, Waiting } from '../../parts/layout.tsx';
import { pathOf, post, useAction } from '../api.ts';
import { HoldingsFields } from '../holdings-form.tsx';
import { Chips, DropZone } from '../prices-input.tsx';
import type { Daily } from './use-daily.ts';

interface Props {
  readonly id: string;
  readonly use: LiveUse;
  readonly daily: Daily;
  readonly settings: DailySettings;
}

function filesInWords(files: readonly NewerFile[]): string {
  const ends = files.flatMap(({ stocks }) => stocks.map(({ last }) => readableTimes(last))).sort();
  const [first, last] = [ends[0], ends.at(-1)];
  return `Kept for ${counted(ends.length, 'stock')}, ending ${first === last ? 'on' : `between ${first} and`} ${last}.`;
}

/** Dropped files are examined by the server, which keeps those that fit the run. */
export function NewerFiles({ id, use, daily, settings: { newerFiles } }: Props) {
  const { isBusy, error, act } = useAction();
  const [added, setAdded] = useState<AddedFiles>();
  const add = ({ files = [] }: { files?: readonly Upload[] }) =>
    act(async () => {
      setAdded(undefined);
      setAdded(await post<AddedFiles>(pathOf('runs', id, 'prices'), { files }));
      daily.askAgain();
    });
  const keep = ({ files = [] }: { files?: readonly Upload[] }) => {
    setAdded(undefined);
    daily.change({ newerFiles: newerFiles.filter((file) => files.includes(file)) });
  };
  return (
    <div class="stack">
      <DropZone
        prices={{ tickers: [], files: [] }}
        onChange={add}
        words="Drop newer price files, each with its whole history"
      />
      {use.arePricesOutside && (
        <p class="note">
          This run's own prices are outside the workspace, where the app does not read, so every stock needs a file.
        </p>
      )}
      {isBusy && <Waiting>Checking the files…</Waiting>}
      {error && <Callout tone="bad">{error}</Callout>}
      {added && (
        <Blocks
          blocks={[
            ...textBlocks(added.refusals, { tone: 'bad', title: `${counted(added.refusals.length, 'file')} left out` }),
            ...textBlocks(added.remarks, { tone: 'warning' }),
          ]}
        />
      )}
      <Chips prices={{ tickers: [], files: newerFiles }} onChange={keep} />
      {newerFiles.length > 0 && <p class="note">{filesInWords(newerFiles)}</p>}
    </div>
  );
}

function accountInWords(account: Account): string {
  const { cash, rows, file } = account;
  if (isEmpty(account)) return 'add one to get orders and its risk';
  return file?.name ?? `${cash || 'no'} cash and ${counted(rows.length, 'holding')}`;
}

export function AccountForm({ use, daily, settings: { account } }: Props) {
  const listOrders = (event: Event) => {
    event.preventDefault();
    daily.start('signals');
  };
  return (
    <details>
      <summary>Your account: {accountInWords(account)}</summary>
      <form class="stack" onSubmit={listOrders}>
        <p class="note">
          Orders are what the tested strategy would do with this account. Nothing is sent to a broker. Shares are
          negative when short; stops are measured from the price paid and its date.
        </p>
        <HoldingsFields
          account={account}
          symbols={use.symbols}
          onChange={(changes) => daily.change({ account: { ...account, ...changes } })}
        />
        <div class="row">
          <Button disabled={daily.isBusy}>List the orders</Button>
        </div>
      </form>
    </details>
  );
}

export function Switches({ use, daily, settings }: Props) {
  const names = use.canRefit ? (['refit', 'force'] as const) : (['force'] as const);
  return names.map((name) => (
    <label key={name} class="check">
      <input type="checkbox" checked={settings[name]} onChange={() => daily.change({ [name]: !settings[name] })} />
      {LABELS[name]}
    </label>
  ));
}
