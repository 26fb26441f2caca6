// An account's risk, for the terminal and the page.

import { percent, significant, twoPlaces, whole } from '../core/format.ts';
import { capitalised, counted, someOf } from '../core/words.ts';
import type { SelfTest } from '../forecast/risk/self-test.ts';
import type { AccountRisk, PositionRisk } from '../live/account-risk.ts';
import type { RiskOfOrders, RiskSummary } from '../live/account-risk-orders.ts';
import { type RecordColumn, tableOf } from './cells.ts';
import type { Block, Cell, Document, Section, Tone } from './document.ts';

const MAX_BARS_DRAWN = 15;
const UNITS: Readonly<Record<string, string>> = {
  daily: 'trading day',
  weekly: 'week',
  monthly: 'month',
  quarterly: 'quarter',
};

const unitOf = ({ barLength }: RiskSummary) => UNITS[barLength] ?? 'bar';
const horizonOf = (risk: RiskSummary) => (risk.horizon === 1 ? unitOf(risk) : counted(risk.horizon, unitOf(risk)));
const levelOf = ({ level }: RiskSummary) => `${significant(100 * level)}%`;

/** `one time in 20`, or a percentage where that is no whole number. */
function oddsOf({ level }: RiskSummary): string {
  const times = 1 / (1 - level);
  return Math.abs(times - Math.round(times)) < 1e-6
    ? `one time in ${whole(times)}`
    : `${percent(1 - level)} of the time`;
}

/** A small account's risk would round to nothing without its cents. */
const moneyFormat = ({ equity }: RiskSummary) => (equity < 10_000 ? 'twoPlaces' : 'money');
const money = (risk: RiskSummary, amount: number) => (moneyFormat(risk) === 'money' ? whole : twoPlaces)(amount);

function leadOf(risk: RiskSummary): string {
  const { equity, amounts, valueAtRisk } = risk;
  return (
    `As of ${risk.asOf} it is worth ${money(risk, equity)}. Nine times in ten it ends the next ${horizonOf(risk)} between ` +
    `${money(risk, equity + amounts.q05)} and ${money(risk, equity + amounts.q95)}. ${capitalised(oddsOf(risk))} it loses more than ` +
    `${money(risk, amounts.valueAtRisk)} (${percent(valueAtRisk)}), and then ${money(risk, amounts.expectedShortfall)} on average.`
  );
}

const measuresOf = (risk: RiskSummary) =>
  [
    ['volatility', 'Volatility of the return'],
    ['valueAtRisk', `Value at risk, ${levelOf(risk)}`],
    ['expectedShortfall', `Expected shortfall, ${levelOf(risk)}`],
  ] as const;

const meaningsOf = (risk: RiskSummary) =>
  `Volatility is the size of an ordinary move, ${percent(risk.annualVolatility)} a year at this pace. The value at risk is the loss that is passed ${oddsOf(risk)}, and the expected shortfall is the average of such losses. More can be lost than either.`;

function measuresTable(risk: RiskSummary): Block {
  return {
    kind: 'table',
    note: meaningsOf(risk),
    columns: [
      { title: '' },
      { title: 'Amount', format: moneyFormat(risk) },
      { title: 'Of the account', format: 'percent' },
    ],
    rows: measuresOf(risk).map(([key, title]) => [title, risk.amounts[key], risk[key]]),
  };
}

type Exposure = AccountRisk['sectors'][number];
const sectorOf = ({ sector }: Exposure) => sector ?? 'Not given';

const exposureColumns = (risk: RiskSummary): RecordColumn<Exposure>[] => [
  { title: 'Of the risk', format: 'percent', cell: ({ riskShare }) => riskShare },
  { title: 'Of the account', format: 'percent', cell: ({ weight }) => weight },
  { title: 'Value', format: moneyFormat(risk), cell: ({ value }) => value },
];

function sharesSection(risk: RiskSummary): Section {
  const { positions, sectors, cash, equity } = risk;
  const largest = positions.toSorted((a, b) => Math.abs(b.riskShare) - Math.abs(a.riskShare)).slice(0, MAX_BARS_DRAWN);
  const drawn = positions.filter((position) => largest.includes(position));
  const columns: RecordColumn<PositionRisk>[] = [
    { title: 'Stock', cell: ({ symbol }) => symbol },
    ...exposureColumns(risk),
    {
      title: 'Shares',
      format: 'whole',
      cell: ({ shares }) => (Number.isInteger(shares) ? shares : { value: shares, format: 'significant' }),
    },
    { title: 'Last close', format: 'price', cell: ({ price }) => price },
    {
      title: 'Own volatility',
      format: 'percent',
      help: `Of the stock alone, over the next ${horizonOf(risk)}.`,
      cell: ({ volatility }) => volatility,
    },
  ];
  const chart: Block = {
    kind: 'bars',
    title: drawn.length < positions.length ? `The ${drawn.length} positions that matter most` : undefined,
    labels: drawn.map(({ symbol }) => symbol),
    series: [
      { name: 'Of the risk', values: drawn.map(({ riskShare }) => riskShare) },
      { name: 'Of the account', values: drawn.map(({ weight }) => weight), muted: true },
    ],
    format: 'percent',
    horizontal: true,
  };
  const hedges = positions.some(({ riskShare }) => riskShare < 0)
    ? ' A share below zero is a hedge: more of it would lower the risk.'
    : '';
  const ofCash = cash === 0 ? '' : ` Cash is ${money(risk, cash)} (${percent(cash / equity)}), and carries none.`;
  return {
    title: 'What carries the risk',
    text: `The shares of the risk add up to 100%.${hedges}${ofCash}`,
    blocks: [
      ...(positions.length > 1 ? [chart] : []),
      tableOf(columns, positions),
      ...(sectors.length > 0
        ? [tableOf([{ title: 'Sector', cell: sectorOf }, ...exposureColumns(risk)], sectors)]
        : []),
    ],
  };
}

type Period = AccountRisk['worstPeriods'][number];

function remarksOn({ standIns, doubted }: Period): string {
  const remarks = [
    standIns.length > 0 && `No prices for ${someOf(standIns)}.`,
    doubted.length > 0 && `A doubted move of ${someOf(doubted)}.`,
  ];
  return remarks.filter(Boolean).join(' ');
}

function worstSection(risk: AccountRisk): Section[] {
  const { worstPeriods } = risk;
  if (worstPeriods.length === 0) return [];
  const columns: RecordColumn<Period>[] = [
    { title: `${capitalised(unitOf(risk))}s`, format: 'whole', cell: ({ bars }) => bars },
    { title: 'Loss', format: moneyFormat(risk), cell: ({ amount }) => amount },
    { title: 'Of the account', format: 'percent', cell: ({ loss }) => loss },
    { title: 'From', cell: ({ from }) => from },
    { title: 'To', cell: ({ to }) => to },
    ...(worstPeriods.some(remarksOn) ? [{ title: 'Note', cell: remarksOn }] : []),
  ];
  const note = worstPeriods.some(({ standIns }) => standIns.length > 0)
    ? 'A stock with no prices then is taken to follow the other stocks in the prices, as closely as it has done otherwise.'
    : undefined;
  return [
    {
      title: 'What the worst of the past would cost now',
      text: "Today's positions, held through the periods that would have hurt them most. The future can be worse.",
      blocks: [{ ...tableOf(columns, worstPeriods), note }],
    },
  ];
}

const RESULTS: Readonly<Record<SelfTest['result'], readonly [tone: Tone, title: string, reading: string]>> = {
  passed: ['good', 'The value at risk held', 'The gap is no more than chance would leave'],
  'too-many': ['bad', 'The value at risk was too low', 'That is more than chance explains, so allow for larger losses'],
  'too-few': [
    'warning',
    'The value at risk was too high',
    'That is fewer than chance explains, so it errs on the safe side',
  ],
  'too-little-data': ['muted', 'Too little history to tell', 'So few periods cannot show whether it is right'],
};

function selfTestSection(risk: AccountRisk): Section {
  const { from, periods, breaches, rate, pValue, result, years, recent } = risk.selfTest;
  const [tone, title, reading] = RESULTS[result];
  const tried =
    risk.horizon === 1 ? counted(periods, unitOf(risk)) : `${counted(periods, 'period')} of ${horizonOf(risk)}`;
  const text =
    `The loss passed the value at risk in ${whole(breaches)} of ${tried} since ${from}. That is ${percent(rate)}, where ` +
    `${percent(1 - risk.level)} is right. ${reading} (Kupiec's test, p ${pValue < 0.01 ? '< 0.01' : `= ${twoPlaces(pValue)}`}).`;
  const dates = recent.map(({ date }) => date);
  const charts: Block[] = [
    {
      kind: 'lines',
      title: 'Returns against the limit',
      note: 'The latest periods. A return under the limit is a breach.',
      half: true,
      series: [
        { name: 'Return', x: dates, y: recent.map((period) => period.return), muted: true },
        { name: 'Limit', x: dates, y: recent.map(({ valueAtRisk }) => -valueAtRisk) },
      ],
      y: { format: 'percent' },
    },
    {
      kind: 'bars',
      title: 'Breaches by year',
      note: 'They come in bunches, most of all when a calm market turns.',
      half: true,
      labels: years.map(({ year }) => String(year)),
      series: [{ name: 'Breaches', values: years.map((year) => year.rate) }],
      format: 'percent',
      reference: { value: 1 - risk.level, label: 'Expected' },
    },
  ];
  return {
    title: 'The same forecast, tested on the past',
    text: "Today's weights were given a value at risk at each past close, from the prices known by then.",
    blocks:
      periods > 0 ? [{ kind: 'text', tone, title, text }, ...charts] : [{ kind: 'text', tone, text: `${title}.` }],
  };
}

export function riskDocument(risk: AccountRisk): Document {
  return {
    title: "The account's risk",
    lead: leadOf(risk),
    leaks: risk.leaks,
    sections: [
      { title: `Over the next ${horizonOf(risk)}`, blocks: [measuresTable(risk)] },
      sharesSection(risk),
      ...worstSection(risk),
      selfTestSection(risk),
    ],
  };
}

/** The account's risk as it stands and once the orders have filled, side by side. */
export function riskOfOrdersBlocks({ now, afterOrders }: RiskOfOrders = {}): Block[] {
  const accounts = Object.entries({ Now: now, 'After the orders': afterOrders }).flatMap(([title, risk]) =>
    risk ? [{ title, risk }] : [],
  );
  if (accounts.length === 0) return [];
  const [{ risk: first }] = accounts;
  const row = (title: string, cellOf: (risk: RiskSummary) => Cell) => [
    title,
    ...accounts.map(({ risk }) => cellOf(risk)),
  ];
  return [
    {
      kind: 'table',
      title: `The account's risk over the next ${horizonOf(first)}`,
      note: `The value at risk is the loss that is passed ${oddsOf(first)}. The expected shortfall is the average of such losses.`,
      columns: [{ title: '' }, ...accounts.map(({ title }) => ({ title, format: 'percent' as const }))],
      rows: [
        ...measuresOf(first).map(([key, title]) =>
          row(title, (risk) => `${money(risk, risk.amounts[key])} (${percent(risk[key])})`),
        ),
        row('Largest share of the risk', ({ positions: [top] }) => `${top.symbol} (${percent(top.riskShare)})`),
      ],
    },
  ];
}
