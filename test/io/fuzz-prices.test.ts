import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../src/core/input-error.ts';
import { parsePrices } from '../../src/io/prices/read-prices.ts';
import { readContent } from '../support/reading.ts';

const runs = { seed: 5, numRuns: 600 };
const two = (number) => String(number).padStart(2, '0');

const dateSpellings = [
  (y, m, d) => `${y}-${two(m)}-${two(d)}`,
  (y, m, d) => `${y}${two(m)}${two(d)}`,
  (y, m, d) => `${d}/${m}/${y}`,
  (y, m, d) => `${m}/${d}/${y} 16:00:00`,
  (y, m, d) => `${two(d)}.${two(m)}.${y}`,
  (y, m, d) => `${two(d)}/${two(m)}/${two(y % 100)}`,
  (y, m, d) => `${two(m)}/${two(d)}/${two(y % 100)}`,
  (y, m, d) => `${two(y % 100)}/${two(m)}/${two(d)}`,
  (y, m, d) => String(Date.UTC(y, m - 1, d) / 1000),
];
const numberSpellings = ['en', 'de', 'fr', 'en-IN'].flatMap((locale) =>
  [true, false].map((useGrouping) => new Intl.NumberFormat(locale, { useGrouping })),
);

/** Null where the file is refused with a message; any other failure fails the test. */
const orRefusal = (reading) => reading.catch((error) => (error instanceof InputError ? null : Promise.reject(error)));

describe('any spelling of dates, numbers and headers', () => {
  it('gives the bars that were written, or asks for an option', async () => {
    const file = fc.record({
      firstDay: fc.integer({ min: 4000, max: 22_000 }),
      step: fc.constantFrom(1, 7),
      thousandths: fc.array(fc.integer({ min: 1, max: 99_999_999 }), { minLength: 2, maxLength: 30 }),
      spellDate: fc.constantFrom(...dateSpellings),
      numbers: fc.constantFrom(...numberSpellings),
      delimiter: fc.constantFrom(',', ';', '\t', '|'),
      header: fc.tuple(
        fc.mixedCase(fc.constantFrom('date', ' Datum ', '<date>')),
        fc.mixedCase(fc.constantFrom('close', 'Último', '4. close')),
      ),
      title: fc.constantFrom('', 'Prices; daily, adjusted\n\n'),
      isNewestFirst: fc.boolean(),
    });
    let readCount = 0;
    await fc.assert(
      fc.asyncProperty(
        file,
        async ({ firstDay, step, thousandths, spellDate, numbers, delimiter, header, title, isNewestFirst }) => {
          const dates = thousandths.map((_, i) =>
            new Date((firstDay + i * step) * 86_400_000).toISOString().slice(0, 10),
          );
          const close = thousandths.map((value) => value / 1000);
          const rows = dates.map((date, i) => [spellDate(...date.split('-').map(Number)), numbers.format(close[i])]);
          const line = (cells) => cells.map((cell) => (cell.includes(delimiter) ? `"${cell}"` : cell)).join(delimiter);
          const text = title + [header, ...(isNewestFirst ? rows.reverse() : rows)].map(line).join('\n');
          const reading = await readContent(text).catch((error) => error);
          if (reading instanceof InputError && /data.dateOrder|data.decimal/.test(reading.message)) return;
          readCount++;
          expect(reading.symbols?.X, text).toEqual({ dates, close });
        },
      ),
      runs,
    );
    expect(readCount).toBeGreaterThan(runs.numRuns * 0.7);
  });
});

describe('any content at all', () => {
  async function expectBarsOrRefusal(content) {
    for (const { time, close } of (await orRefusal(parsePrices(Buffer.from(content), 'X.csv')))?.histories ?? []) {
      expect(close).toHaveLength(time.length);
      expect(time.every((at, i) => Number.isFinite(at + close[i]) && (i === 0 || at > time[i - 1]))).toBe(true);
    }
  }
  const words = ['Date', 'Time', 'Close', 'Open', 'Ticker', 'A.Close', 'AAPL', 'constructor', '', ' ', '"', 'null'];
  const values = [
    '2024-01-02',
    '2024-01-03 09:30',
    '01/02/03',
    '13.01.2024',
    '1704153600',
    '45000',
    '1,5',
    '1.234',
    '-0',
    '1e308',
  ];
  const cell = fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...words, ...values) }, fc.string({ unit: 'binary' }));

  it('gives ordered bars or a refusal, as a table', async () => {
    const header = fc.shuffledSubarray(words, { minLength: 2, maxLength: 5 });
    const rows = fc.array(fc.array(cell, { minLength: 2, maxLength: 4 }));
    const check = (first, rest) => expectBarsOrRefusal([first, ...rest].map((row) => row.join(';')).join('\n'));
    await fc.assert(fc.asyncProperty(header, rows, check), runs);
  });

  it('gives ordered bars or a refusal, as JSON or bytes', async () => {
    const keys = fc.constantFrom(
      'chart',
      'result',
      'timestamp',
      'indicators',
      'quote',
      'data',
      'columns',
      'date',
      'close',
      '2024-01-02',
    );
    const json = fc
      .anything({ key: keys, values: [cell, fc.double(), fc.constant(null)] })
      .map((value) => JSON.stringify(value));
    const signature = fc.constantFrom('', 'PK\x03\x04', 'PAR1', '\x1f\x8b', '\xff\xfe');
    const bytes = fc
      .tuple(signature, fc.uint8Array())
      .map(([start, rest]) => Buffer.concat([Buffer.from(start, 'latin1'), rest]));
    await fc.assert(fc.asyncProperty(fc.oneof(json, bytes), expectBarsOrRefusal), runs);
  });
});
