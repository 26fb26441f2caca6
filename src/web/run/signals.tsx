import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { price, signedPercent, threePlaces, wholePercent } from '../../core/format.ts';
import { counted } from '../../core/words.ts';
import type { LatestSignal } from '../../forecast/latest-signals.ts';
import type { SignalName } from '../../forecast/signals.ts';
import { exists } from '../../report/figures.ts';
import { classTitles, readableTimes } from '../../report/run-words.ts';
import { directionWarning, type Verdicts } from '../../report/verdict-words.ts';
import type { Summary } from '../../study/summary.ts';
import { DataTable, type TableColumn } from '../parts/data-table.tsx';
import { Callout, Card, Empty, Toggles } from '../parts/layout.tsx';

const MARKS = { buy: '▲ Buy', hold: '● Hold', sell: '▼ Sell' };
const TONES = { buy: 'good', hold: 'muted', sell: 'bad' };
/** So few need no filter. */
const FEW_SIGNALS = 5;

export const SignalBadge = ({ signal }: { signal: SignalName }) => (
  <span class={`badge ${TONES[signal]}`}>{MARKS[signal]}</span>
);

export function DirectionWarning({ record }: { record: Verdicts }) {
  const warning = directionWarning(record);
  return warning ? <Callout tone={record.verdict.direction === 'worse' ? 'bad' : 'warning'} title={warning} /> : null;
}

export function Reasons({ reasons }: Pick<LatestSignal, 'reasons'>) {
  return (
    <span class="reasons">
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

function figure(
  title: string,
  field: keyof LatestSignal,
  write: typeof threePlaces,
  help?: string,
): TableColumn<LatestSignal> {
  const value = (signal: LatestSignal) => signal[field] as number;
  return { title, help, look: 'number', value, draw: (signal) => write(value(signal)) };
}

const hasThreeClasses = (signals: readonly LatestSignal[]) => signals.some(({ pHold }) => pHold > 0);

function forecastColumns(signals: readonly LatestSignal[], horizon: number): TableColumn<LatestSignal>[] {
  const within = `over the next ${counted(horizon, 'bar')}`;
  if (!exists(signals[0].pBuy))
    return [figure('Expected', 'expectedReturn', signedPercent, `The return expected ${within}.`)];
  if (!hasThreeClasses(signals))
    return [figure('Chance of a rise', 'pBuy', wholePercent, `That the price ends higher ${within}.`)];
  const [fall, rise] = classTitles(signals[0]);
  return [
    figure(fall, 'pSell', wholePercent, `The chance of a big fall ${within}.`),
    figure('Neither', 'pHold', wholePercent, `The chance of a move between the two thresholds ${within}.`),
    figure(rise, 'pBuy', wholePercent, `The chance of a big rise ${within}.`),
  ];
}

interface Props {
  readonly signals: readonly LatestSignal[];
  readonly record: Pick<Summary, 'verdict' | 'trials' | 'horizon'>;
  /** Where a stock's chart is, if it has one. */
  readonly linkTo: (symbol: string) => string | undefined;
  /** Shown between the warning about direction and the table. */
  readonly children?: ComponentChildren;
}

function columnsOf({ signals, record, linkTo }: Props, latest: string): TableColumn<LatestSignal>[] {
  const reasons: TableColumn<LatestSignal> = {
    title: 'Why',
    help: 'The inputs that moved the score most, and which way.',
    look: 'prose',
    value: (row) => row.reasons.map(({ text }) => text).join(),
    draw: (row) => <Reasons reasons={row.reasons} />,
  };
  return [
    {
      title: 'Stock',
      value: ({ symbol }) => symbol,
      draw: ({ symbol, date }) => (
        <>
          <a class="symbol" href={linkTo(symbol)}>
            {symbol}
          </a>
          {date !== latest && <small class="interval">as of {date}</small>}
        </>
      ),
    },
    { title: 'Signal', value: ({ signal }) => signal, draw: ({ signal }) => <SignalBadge signal={signal} /> },
    figure(
      'Score',
      'score',
      threePlaces,
      'The expected direction: higher means a better return for the risk. Signals come from it.',
    ),
    ...forecastColumns(signals, record.horizon),
    figure('Close', 'close', price),
    ...(signals.some((row) => row.reasons.length > 0) ? [reasons] : []),
  ];
}

export function SignalsTable(props: Props) {
  const { signals, record } = props;
  const [shown, setShown] = useState('all');
  const rows = useMemo(() => signals.filter(({ signal }) => shown === 'all' || signal === shown), [signals, shown]);
  if (signals.length === 0)
    return <Empty>There are no signals: the history is too short to fit a model. Run it on more prices.</Empty>;
  const latest = signals.map(({ date }) => date).sort()[signals.length - 1];
  const titled = (kind: SignalName) => [
    `${MARKS[kind]} ${signals.filter(({ signal }) => signal === kind).length}`,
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
      onPress={(name) => setShown(filters[name])}
    />
  );

  const aboutSize = hasThreeClasses(signals)
    ? ' The chances are mostly about size: a volatile stock is likely both to rise and to fall far. Only the score and the signal say which way.'
    : '';
  return (
    <>
      <DirectionWarning record={record} />
      {props.children}
      <Card note={`As of the close of ${readableTimes(latest)}, for acting on at the next bar.${aboutSize}`}>
        <DataTable columns={columnsOf(props, latest)} rows={rows} tools={signals.length > FEW_SIGNALS && tools} />
      </Card>
    </>
  );
}
