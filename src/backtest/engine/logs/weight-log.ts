import { range } from '../../../core/numeric/arrays.ts';
import type { TargetWeight } from '../../types.ts';
import type { MarketFeed } from '../market-feed.ts';
import { Records } from './records.ts';

/** Where each number stands in a record. */
const [DAY, STOCK, WEIGHT, WIDTH] = range(0, 4);

/** The target weights as placed, kept as numbers until asked for. */
export class WeightLog {
  isOn = true;
  private readonly records = new Records(WIDTH);
  private readonly feed: MarketFeed;

  constructor(feed: MarketFeed) {
    this.feed = feed;
  }

  get isEmpty(): boolean {
    return this.records.count === 0;
  }

  add(stock: number, weight: number): void {
    if (!this.isOn) return;
    const { records } = this;
    const record = records.add();
    records.set(record, DAY, this.feed.day);
    records.set(record, STOCK, stock);
    records.set(record, WEIGHT, weight);
  }

  toArray(): TargetWeight[] {
    const { records, feed } = this;
    return Array.from({ length: records.count }, (_, record) => ({
      date: feed.dateOn(records.get(record, DAY)),
      symbol: feed.market.stocks[records.get(record, STOCK)].symbol,
      weight: records.get(record, WEIGHT),
    }));
  }
}
