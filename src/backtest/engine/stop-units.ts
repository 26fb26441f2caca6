import { riskModelOf } from '../../forecast/risk/covariance.ts';
import { atr } from '../../indicators/atr.ts';
import type { Market } from '../../market/market.ts';
import { oncePerStock } from '../../market/market.ts';
import type { InstrumentState } from './instrument-state.ts';
import type { BrokerOptions } from './options.ts';

/** One unit of a stop's distance, as a difference of adjusted prices, for a fill at `price` after the close of `bar`. */
export type StopUnit = (instrument: InstrumentState, bar: number, price: number) => number;

const atrOf = oncePerStock((stock) => atr(stock));

/** There is none where distances are fractions of the price. */
export function stopUnitOf(market: Market, { unit }: BrokerOptions['stops']): StopUnit | undefined {
  if (unit === 'volatility') return ({ stock }, bar, price) => price * riskModelOf(market).volatilityAt(stock, bar);
  if (unit !== 'atr') return undefined;
  // A stock too new for an ATR gets the daily volatility that its costs assume.
  return (instrument, bar, price) => atrOf(instrument.prices)[bar] || price * instrument.liquidity.volatility[bar];
}
