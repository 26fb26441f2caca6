import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import type { LatestSignal } from '../../forecast/latest-signals.ts';
import type { SignalName } from '../../forecast/signals.ts';
import { unusualInWords } from '../../forecast/unusual-inputs.ts';
import { plainValue, savedValue } from '../../report/cells.ts';
import { readableTimes } from '../../report/run-words.ts';
import {
  hasThreeClasses,
  isUnusual,
  latestDate,
  type SignalRecord,
  signalCell,
  signalColumns,
  UNUSUAL,
} from '../../report/signal-table.ts';
import { directionWarning, type Verdicts } from '../../report/verdict-blocks.ts';
import { CellView } from '../blocks/table.tsx';
import { DataTable, type TableColumn } from '../parts/data-table.tsx';
import { usePageState } from '../parts/hooks.ts';
import { Callout, Card, Empty, Toggles } from '../parts/layout.tsx';

/** A table of up to this many signals has no filter buttons. */
const FEW_SIGNALS = 5;

export const SignalBadge = ({ signal }: { signal: SignalName }) => (
  <span class={`badge ${signalCell(signal).tone}`}>{signalCell(signal).value}</span>
);

export const DirectionWarning = ({ record }: { record: Verdicts }) =>
  directionWarning(record).map(({ tone, text }) => <Callout key={text} tone={tone} title={text} />);

export function Reasons({ reasons, unusualInputs = [] }: Pick<LatestSignal, 'reasons' | 'unusualInputs'>) {
  return (
    <span class="reasons">
      {unusualInputs.length > 0 && (
        <span class="warning">
          {UNUSUAL}: {unusualInWords(unusualInputs)}
        </span>
      )}
      {reasons.map(({ text, effect }) => (
        <span key={text}>
          <b
            class={effect > 0 ? 'good' : 'bad'}
            role="img"
            aria-label={effect > 0 ? 'raises the score' : 'lowers the score'}
          >
            {effect > 0 ? '↑' : '↓'}
          </b>{' '}
          {text}
        </span>
      ))}
    </span>
  );
}

interface Props {
  readonly record: SignalRecord;
  /** Where a stock's chart is, if it has one. */
  readonly linkTo: (symbol: string) => string | undefined;
  /** Shown between the warning about direction and the table. */
  readonly children?: ComponentChildren;
}

function columnsOf({ record: { signals, horizon }, linkTo }: Props, latest: string): TableColumn<LatestSignal>[] {
  const richer: { [Field in keyof LatestSignal]?: Partial<TableColumn<LatestSignal>> } = {
    symbol: {
      value: ({ symbol }) => symbol,
      saved: { '': ({ symbol }) => symbol, ' as of': ({ date }) => date },
      draw: ({ symbol, date }) => (
        <>
          <a class="symbol" href={linkTo(symbol)}>
            {symbol}
          </a>
          {date !== latest && <small class="interval">as of {date}</small>}
        </>
      ),
    },
    signal: {
      value: ({ signal }) => signal,
      draw: (row) => (
        <>
          <SignalBadge signal={row.signal} />
          {isUnusual(row) && (
            <small class="interval">
              <span class="warning">unusual inputs</span>
            </small>
          )}
        </>
      ),
    },
    rangeLow: { value: ({ q05, q95 }) => q95 - q05 },
    reasons: {
      look: 'prose',
      value: ({ reasons, unusualInputs = [] }) => [...unusualInputs, ...reasons].map(({ text }) => text).join('; '),
      draw: (row) => <Reasons {...row} />,
      saved: undefined,
    },
  };
  return signalColumns(signals, horizon).map(({ title, help, field, format, cell }) => ({
    title,
    help,
    look: format && 'number',
    value: (row) => plainValue(cell(row)),
    draw: (row) => <CellView cell={cell(row)} format={format} />,
    saved: { '': (row) => savedValue(cell(row), format) },
    ...richer[field],
  }));
}

export function SignalsTable(props: Props) {
  const { signals } = props.record;
  const [{ shown }, change] = usePageState('signals', { shown: 'all' });
  const rows = useMemo(() => signals.filter(({ signal }) => shown === 'all' || signal === shown), [signals, shown]);
  if (signals.length === 0)
    return <Empty>There are no signals: the history is too short to fit a model. Run it on more prices.</Empty>;
  const latest = latestDate(signals);
  const titled = (kind: SignalName) => [
    `${signalCell(kind).value} ${signals.filter(({ signal }) => signal === kind).length}`,
    kind,
  ];
  const filters = Object.fromEntries([
    [`All ${signals.length}`, 'all'],
    ...(['buy', 'hold', 'sell'] as const).map(titled),
  ]);
  const tools = (
    <Toggles
      label="Signals shown"
      names={Object.keys(filters)}
      isOn={(name) => filters[name] === shown}
      onPress={(name) => change({ shown: filters[name] })}
    />
  );

  const aboutSize = hasThreeClasses(signals)
    ? ' The chances are mostly about size: a volatile stock is likely both to rise and to fall far. Only the score and the signal say which way.'
    : '';
  return (
    <>
      <DirectionWarning record={props.record} />
      {props.children}
      <Card note={`As of the close of ${readableTimes(latest)}, for acting on at the next bar.${aboutSize}`}>
        <DataTable columns={columnsOf(props, latest)} rows={rows} tools={signals.length > FEW_SIGNALS && tools} />
      </Card>
    </>
  );
}
