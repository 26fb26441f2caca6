import type { Upload } from '../../report/api-types.ts';
import { readTyped } from '../../report/option-schema.ts';
import { LABELS } from '../../report/wording.ts';
import { NumberField } from '../forms/text-box.tsx';
import { Button } from '../parts/layout.tsx';
import { Chips, DropZone } from './prices-input.tsx';

/** As typed. */
type Holding = Readonly<Record<'symbol' | 'shares' | 'price' | 'date', string>>;

interface Account {
  readonly cash: string;
  readonly rows: readonly Holding[];
  /** A file of holdings, which takes the place of the rows. */
  readonly files: readonly Upload[];
}

export const NO_ACCOUNT: Account = { cash: '', rows: [], files: [] };

const MONEY = { type: 'number', unit: 'money' } as const;
const SHARES = { type: 'number', unit: 'shares' } as const;

/** The account as `signals` and `risk` take it. */
export function accountOptions({ cash, rows, files }: Account) {
  const bySymbol = (value: (row: Holding) => unknown) =>
    Object.fromEntries(rows.map((row) => [row.symbol, value(row)]));
  const typed = {
    shares: bySymbol(({ shares }) => readTyped(shares, SHARES)),
    entries: bySymbol(({ price, date }) => ({ price: readTyped(price, MONEY), date: date || undefined })),
  };
  return { cash: readTyped(cash, MONEY), holdings: files[0]?.path ?? typed };
}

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

export function HoldingsFields({ account: { cash, rows, files }, symbols, isForRisk, onChange }: Props) {
  const unheld = symbols.filter((symbol) => !rows.some((row) => row.symbol === symbol));
  const addRow = () => onChange({ rows: [...rows, { symbol: unheld[0], shares: '', price: '', date: '' }] });
  const chosen = { tickers: [], files };
  const chooseFile = ({ files: all = [] }: Partial<Account>) => onChange({ files: all.slice(-1) });
  const isTyped = files.length === 0;
  return (
    <>
      <NumberField
        label={LABELS.cash}
        required={isTyped && !isForRisk}
        schema={MONEY}
        text={cash}
        onType={(typed) => onChange({ cash: typed })}
      />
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
    </>
  );
}
