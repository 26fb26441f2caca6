import type { Market } from '../../market/market.ts';
import { INDEX } from '../shared/trading.ts';

const tickers = (text: string) => text.split(/\s+/);

/** Long-listed members of the S&P 500, to download when no prices are given. */
export const DEFAULT_SECTORS: Readonly<Record<string, readonly string[]>> = {
  utilities: tickers(`AEE AEP AES ATO AWK CMS CNP D DTE DUK ED EIX ES ETR EVRG EXC FE LNT NEE NI NRG PCG PEG PNW PPL SO
    SRE WEC XEL`),
  energy: tickers('APA BKR COP CVX DVN EOG EQT FANG HAL KMI MPC OKE OXY PSX SLB TRGP VLO WMB XOM'),
  technology: tickers(`AAPL ACN ADBE ADI ADSK AKAM AMAT AMD APH AVGO CDNS CRM CSCO CTSH FFIV FSLR GLW HPQ IBM INTC INTU
    KLAC LRCX MCHP MSFT MSI MU NTAP NVDA ORCL QCOM SNPS STX SWKS TEL TXN VRSN WDC`),
};

/** Accuracies, by a word in the sector's name. */
const PRINTED: Readonly<Record<string, Readonly<Record<string, number>>>> = {
  utilit: { bayes: 0.55, svm: 0.556, 'random-subset': 0.578 },
  energy: { bayes: 0.519, svm: 0.52, 'random-subset': 0.511 },
  technology: { bayes: 0.509, svm: 0.515, 'random-subset': 0.538 },
};

export function printedAccuracy(sector: string, model: string): number {
  const [, accuracies = {}] = Object.entries(PRINTED).find(([word]) => sector.toLowerCase().includes(word)) ?? [];
  return accuracies[model] ?? NaN;
}

export interface Sector {
  readonly name: string;
  readonly symbols: readonly string[];
}

const defaultSectorOf = (symbol: string) =>
  Object.keys(DEFAULT_SECTORS).find((name) => DEFAULT_SECTORS[name].includes(symbol));

/** By the sectors that were given; else by the usual ones, if they cover every stock; else all as one. */
export function sectorsOf(market: Market): Sector[] {
  const stocks = market.stocks.filter(({ symbol }) => symbol !== INDEX);
  const areAllKnown = stocks.every(({ symbol }) => defaultSectorOf(symbol));
  const rest = stocks.some(({ sector }) => sector) ? 'other stocks' : 'all stocks';
  const names = stocks.map(({ symbol, sector }) => sector ?? ((areAllKnown && defaultSectorOf(symbol)) || rest));
  return [...new Set(names)]
    .sort()
    .map((name) => ({ name, symbols: stocks.filter((_, i) => names[i] === name).map(({ symbol }) => symbol) }));
}
