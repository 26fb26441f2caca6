import type { Upload } from '../../report/api-types.ts';
import { type Account, type Holding, type HoldingsFile, MONEY, SHARES } from '../../report/app/account.ts';
import { LABELS } from '../../report/wording.ts';
import { NumberField } from '../forms/text-box.tsx';
import { Button, Callout } from '../parts/layout.tsx';
import { post, useAction } from './api.ts';
import { Chips, DropZone } from './prices-input.tsx';

interface RowProps {
  readonly row: Holding;
  readonly symbols: readonly string[];
  readonly isForRisk?: boolean;
  readonly onChange: (row?: Holding) => void;
}

function HoldingRow({ row, symbols, isForRisk, onChange }: RowProps) {
  return (
    <div class="holding">
      <label class="field">
        Stock
        <select value={row.symbol} onChange={({ currentTarget }) => onChange({ ...row, symbol: currentTarget.value })}>
          {symbols.map((symbol) => (
            <option key={symbol} value={symbol}>
              {symbol}
            </option>
          ))}
        </select>
      </label>
      <NumberField
        label="Shares"
        required
        schema={SHARES}
        text={row.shares}
        onType={(shares) => onChange({ ...row, shares })}
      />
      {!isForRisk && (
        <>
          <NumberField
            label="Price paid (optional)"
            schema={MONEY}
            text={row.price}
            onType={(price) => onChange({ ...row, price })}
          />
          <label class="field">
            Bought on (optional)
            <input
              type="date"
              value={row.date}
              onInput={({ currentTarget }) => onChange({ ...row, date: currentTarget.value })}
            />
          </label>
        </>
      )}
      <Button look="link" label={`Remove ${row.symbol}`} onClick={() => onChange()}>
        Remove
      </Button>
    </div>
  );
}

interface Props {
  readonly account: Account;
  readonly symbols: readonly string[];
  /** Risk can do without the cash, and has no use for the price paid or its date. */
  readonly isForRisk?: boolean;
  readonly onChange: (changes: Partial<Account>) => void;
}

function FileCash({ account: { cash, file } }: Pick<Props, 'account'>) {
  return (
    <p>
      {LABELS.cash}: <b>{file?.cash?.toLocaleString('en-US')}</b>, from the $CASH row of {file?.name}.
      {cash.trim() !== '' && ` The ${cash} that you typed is not used.`}
    </p>
  );
}

export function HoldingsFields({ account, symbols, isForRisk, onChange }: Props) {
  const { cash, rows, file } = account;
  const { error, act } = useAction();
  const unheld = symbols.filter((symbol) => !rows.some((row) => row.symbol === symbol));
  const addRow = () => onChange({ rows: [...rows, { symbol: unheld[0], shares: '', price: '', date: '' }] });
  const chosen = { tickers: [], files: file ? [file] : [] };
  const chooseFile = ({ files = [] }: { files?: readonly Upload[] }) => {
    const last = files.at(-1);
    act(async () => onChange({ file: last && (await post<HoldingsFile>('holdings', { file: last, symbols })) }));
  };
  const isTyped = !file;
  return (
    <>
      {file?.cash === undefined ? (
        <NumberField
          label={LABELS.cash}
          required={!isForRisk}
          schema={MONEY}
          text={cash}
          onType={(typed) => onChange({ cash: typed })}
        />
      ) : (
        <FileCash account={account} />
      )}
      {file && rows.length > 0 && <p class="note">The file's holdings take the place of those that you typed.</p>}
      {isTyped &&
        rows.map((row, i) => (
          <HoldingRow
            key={i}
            row={row}
            isForRisk={isForRisk}
            symbols={[row.symbol, ...unheld]}
            onChange={(changed) => onChange({ rows: changed ? rows.with(i, changed) : rows.toSpliced(i, 1) })}
          />
        ))}
      <div class="row">
        {isTyped && unheld.length > 0 && <Button onClick={addRow}>Add a stock that you hold</Button>}
        <DropZone prices={chosen} onChange={chooseFile} words="Or drop a file with symbol and shares columns" />
      </div>
      <Chips prices={chosen} onChange={chooseFile} />
      {error && <Callout tone="bad">{error}</Callout>}
    </>
  );
}
