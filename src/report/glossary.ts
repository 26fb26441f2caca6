/** Wherever one of these is a title or heads a row, the page explains it. */
const TERMS: Readonly<Record<string, string>> = {
  Accuracy: 'The share of forecasts that named the class that happened.',
  Alpha: 'The yearly return left after taking away what following the benchmark explains.',
  AUC: 'The chance that a row of this class was given a higher probability than a row of another. Chance is 0.5.',
  'Average exposure': 'The share of the account that was in stocks, on average: longs less shorts.',
  'Balanced accuracy':
    'The share of each class that was caught, averaged, so that calling the commonest earns nothing.',
  Bars: 'Rows of prices: one for each day, in daily data.',
  Beta: 'How far the account moved when the benchmark moved by 1%.',
  'Beta to holding': 'How far the account moved when the stocks, held, moved by 1%.',
  'Break-even cost, basis points':
    'The cost of each buy or sale, in basis points (0.01%), at which the lead over holding at the same exposure is gone.',
  'Break-even cost against cash, basis points':
    'The cost of each buy or sale, in basis points (0.01%), at which the lead over cash is gone.',
  CAGR: 'Compound annual growth rate: the steady yearly return that gives the same final value.',
  'Calmar ratio': 'The CAGR divided by the max drawdown.',
  Capacity:
    'The account size at which larger orders move prices enough to take any lead over holding at the same exposure. It is 0 with no lead at any size, and blank with a flat cost.',
  'Capacity against cash':
    'The account size at which larger orders move prices enough to take any lead over cash. It is 0 with no lead at any size, and blank with a flat cost.',
  Cash: 'The starting cash, earning the risk-free rate. A hedged or net short strategy has to beat this, not holding.',
  'Closes under a margin call':
    'The closes at which the account had too little of its own money for what it had borrowed.',
  'Cost paid, basis points': 'The average cost of each buy or sale, in basis points (0.01%).',
  'Cost that ends all profit, basis points': 'For each buy or sale, in basis points (0.01%).',
  'Correlation with holding': 'How closely the account moved with the stocks, from -1 to 1. 0 is not at all.',
  Drawdown: 'How far the account stood below its highest value so far.',
  EWMA: 'The usual simple forecast of risk: an average of squared returns in which the latest count most.',
  Equity: 'The value of the account: its cash and its stocks.',
  'Expected shortfall': 'The average return of the worst bar in 20: those at or beyond the value at risk.',
  'Fills capped by volume': 'Orders that were cut, because too few shares traded in that bar.',
  F1: 'A blend of precision and recall that is high only if both are.',
  'Highest leverage': 'The most that was in positions, as a multiple of the account. Above 1, some was borrowed.',
  Holding: 'Buying the same stocks at equal weight and keeping them, over the same days.',
  'Holding at the same exposure': 'Holding with as much of the account in cash as the strategy had on average.',
  'Holding, rebalanced monthly':
    'Holding, with the weights made equal again each month. It takes no forecast, so a strategy must beat it too.',
  'Information ratio': 'The lead over the benchmark, divided by how much that lead varied.',
  'Log-loss skill':
    'How much better the probabilities were than always quoting past class shares. 0 is no skill and 1 is perfect. Most of it usually comes from size, not direction.',
  'Longest drawdown, days': 'The longest wait from a peak until it was regained.',
  MAPE: 'The mean error as a share of the true value. Lower is better.',
  'Max drawdown': 'The deepest drop from a peak to a later low.',
  Precision: 'Of the rows given this class, the share that really were.',
  'Probabilistic Sharpe ratio':
    'The confidence that the true Sharpe ratio is above a hurdle, given the length of the test and its extreme days.',
  'Profit factor': 'What winning trades gained, divided by what losing trades lost. 1 is even.',
  QLIKE:
    'The error of the forecast volatility, where too low a forecast costs most. Lower is better, and 0 is perfect.',
  'Rank IC':
    "How well each day's ranking of stocks by score matched their ranking by return since that close, from -1 to 1. 0 is chance.",
  Recall: 'Of the rows that really were this class, the share that were given it.',
  'Repeating the last move': 'Holding each stock only after a bar on which it rose, with costs.',
  RMSE: 'The typical size of an error, with large ones counting most. Lower is better.',
  'R²': 'The share of the variation that the forecast explains. For prices, the last close alone scores nearly 1.',
  'Sharpe ratio': 'The yearly return for each unit of volatility. Higher is better.',
  'Sortino ratio': 'Like the Sharpe ratio, but only falls count as risk.',
  Specificity: 'Of the rows that were not this class, the share that were not given it.',
  'Stops passed by a gap': 'Stops that filled at a worse price than their level, because the market opened beyond it.',
  Threshold: 'How far from zero a score had to be for a buy or a sell, as fitted on the training rows.',
  'Tradable rank IC':
    'The rank IC on returns from the first price that a trader could have got: the next real open, or else the next close.',
  Turnover: 'How many times a year the whole account was bought and sold again.',
  'Value at risk, 1 bar in 20': 'On one bar in 20 the account did this badly or worse.',
  Volatility: 'How much the value swings in a typical year.',
  'Win rate': 'The share of closed trades that made money after costs.',
  'Worst opening gap': 'The largest loss between one close and the next open, when no order can act.',
};

export const meaningOf = (term: string) => (Object.hasOwn(TERMS, term) ? TERMS[term] : undefined);

/** A terminal cannot show a tip, so it prints these under the first table that uses the term. */
export const SHORT_MEANINGS: ReadonlyMap<string, string> = new Map([
  ['CAGR', 'yearly growth'],
  ['Sharpe ratio', 'return for the risk'],
  ['Max drawdown', 'the deepest drop from a peak'],
  ['Sortino ratio', 'return for the risk of falls'],
  ['Calmar ratio', 'CAGR over max drawdown'],
  ['Alpha', 'the yearly return that holding does not explain'],
  ['Beta', 'the move when holding moves 1%'],
  ['Expected shortfall', 'the mean of the worst bar in 20'],
  ['Capacity', 'the account size at which any lead over holding at the same exposure is gone; 0 if there is no lead'],
  ['Capacity against cash', 'the account size at which any lead over cash is gone; 0 if there is no lead'],
]);
