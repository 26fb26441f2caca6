import { formatTimes } from '../../src/core/time.ts';
import { parsePrices } from '../../src/io/prices/read-prices.ts';

/** A reading with plain lists and its times as text, by symbol. */
export function plainReading({ histories, warnings }) {
  const plain = ({ symbol, time, ...rest }) => {
    const fields = Object.entries(rest).map(([name, value]) => [name, ArrayBuffer.isView(value) ? [...value] : value]);
    return [symbol, { dates: formatTimes(time), ...Object.fromEntries(fields) }];
  };
  return { symbols: Object.fromEntries(histories.map(plain)), warnings };
}

/** Reads text or bytes as the file X.csv. */
export const readContent = async (content, options = {}, fileName = 'X.csv') =>
  plainReading(await parsePrices(Buffer.from(content), fileName, options));
