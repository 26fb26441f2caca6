import { threePlaces, whole } from '../../core/format.ts';
import { isIntraday } from '../../core/time.ts';
import type { PriceBasis } from '../../market/market.ts';
import { exists } from '../../report/cells.ts';
import { rangeSentence } from '../../report/range-words.ts';
import { type StockChart, unpackBars, unpackRanges } from '../../report/run/chart-data.ts';
import type { RunView } from '../../report/run/run-detail.ts';
import { isTested, readableTimes } from '../../report/run-words.ts';
import { PriceChart } from '../charts/price-chart.tsx';
import { useLoaded } from '../parts/hooks.ts';
import { Button, Card, Loaded, PageSection, Waiting } from '../parts/layout.tsx';
import { DirectionWarning, Reasons, SignalBadge } from './signals.tsx';
import { TradeList, usePickedTrade } from './trades.tsx';

/** How a page reaches its stocks' charts: from inside the report, or from the server. */
export interface StockSource {
  readonly symbols: readonly string[];
  /** Default: the stock with the best score. */
  readonly chosen?: string;
  readonly load: (symbol: string) => Promise<StockChart>;
  readonly linkTo: (symbol: string) => string | undefined;
  /** Shows another stock in place. Default: by going to its link. */
  readonly choose?: (symbol: string) => void;
  /** Where the findings about the prices are. */
  readonly dataLink: string;
  /** Where the signals can be refreshed, if anywhere. */
  readonly liveLink?: string;
}

const CAPTIONS: Readonly<Record<PriceBasis, string>> = {
  adjusted: "The chart has your source's adjusted prices. Trades are listed at the prices quoted on the day.",
  quoted: 'Prices are as your source gives them. No dividend or split was added.',
  rescaled:
    'Prices are as quoted on the day. Returns and profits also allow for the splits, dividends or mends listed in the findings about the prices.',
};

function StockPicker({ symbol, source: { symbols, linkTo, choose } }: { symbol: string; source: StockSource }) {
  const show = choose ?? ((next: string) => location.replace(linkTo(next) as string));
  const step = (by: number) => show(symbols.at((symbols.indexOf(symbol) + by) % symbols.length) as string);
  return (
    <div class="row picker">
      <Button label="Previous stock" onClick={() => step(-1)}>
        ‹
      </Button>
      <select aria-label="Stock" value={symbol} onChange={({ currentTarget }) => show(currentTarget.value)}>
        {symbols.map((one) => (
          <option key={one} value={one}>
            {one}
          </option>
        ))}
      </select>
      <Button label="Next stock" onClick={() => step(1)}>
        ›
      </Button>
    </div>
  );
}

export function Stocks({ view: { record }, source }: { view: RunView; source: StockSource }) {
  const { symbols, chosen, load, linkTo } = source;
  const symbol = chosen ?? record.signals.find((one) => linkTo(one.symbol))?.symbol ?? symbols[0];
  const today = record.signals.find((one) => one.symbol === symbol);
  const loading = useLoaded(async () => {
    const { bars, basis, trades, ranges } = await load(symbol);
    return { symbol, bars: unpackBars(bars), basis, trades, ranges: ranges && unpackRanges(ranges) };
  }, [symbol]);
  // The last stock's chart keeps its room and its settings, unseen, until this one's arrives.
  const shown = loading.value?.symbol === symbol ? loading.value : undefined;
  const period = usePickedTrade(shown?.symbol);
  const count = record.stocks.find((stock) => stock.symbol === shown?.symbol)?.bars ?? 0;
  return (
    <PageSection
      id="stocks"
      title="Stocks"
      text={isTested(record) ? 'Each stock, with the signal that the test gave at each close.' : undefined}
    >
      {isTested(record) && <DirectionWarning record={record} />}
      <Card>
        <div class="row toolbar">
          <div class="row">
            <h3 class="ticker">{symbol}</h3>
            {today && <SignalBadge signal={today.signal} />}
            {exists(today?.score) && <span class="muted">Score {threePlaces(today.score)}</span>}
            {today && <span class="muted">as of {readableTimes(today.date)}</span>}
          </div>
          {symbols.length > 1 && <StockPicker symbol={symbol} source={source} />}
        </div>
        {today?.rangeEnd && <p>{rangeSentence(today)}</p>}
        {today && <Reasons {...today} />}
        <Loaded from={loading}>
          {({ bars, trades, ranges }) => (
            <div class="replaceable" aria-busy={!shown}>
              <PriceChart
                bars={bars}
                trades={trades}
                ranges={ranges}
                period={period}
                firstSpan={isIntraday(bars.time) ? '1W' : '1Y'}
              />
              {!shown && <Waiting>Loading {symbol}…</Waiting>}
            </div>
          )}
        </Loaded>
        {shown?.basis && <p class="note">{CAPTIONS[shown.basis]}</p>}
        {shown && shown.bars.time.length < count && (
          <p class="note">
            This chart has the latest {whole(shown.bars.time.length)} of {whole(count)} bars.
          </p>
        )}
      </Card>
      {shown && shown.trades.length > 0 && (
        <Card title={`Trades in ${shown.symbol}`}>
          <TradeList key={shown.symbol} trades={shown.trades} />
        </Card>
      )}
    </PageSection>
  );
}
