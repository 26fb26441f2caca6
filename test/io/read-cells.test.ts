import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatTime } from '../../src/core/time.ts';
import { delimitedSheet } from '../../src/io/tables/formats/delimited.ts';
import { linesOf, TextRow } from '../../src/io/tables/formats/text-row.ts';
import { parseNumber } from '../../src/io/tables/numbers.ts';
import { parseTime } from '../../src/io/tables/times.ts';

const runs = { seed: 3, numRuns: 1000 };

describe('a number', () => {
  it.each([
    ['$1,234.50', 'point', 1234.5],
    ['1.234,50 €', 'comma', 1234.5],
    ['1\u202f234,5', 'comma', 1234.5],
    ["CHF 1'234.50", 'point', 1234.5],
    ['R$ 12,30', 'comma', 12.3],
    ['6,18,98,63,144.50', 'point', 6189863144.5],
    ['152.79M', 'point', 152790000],
    ['1,2 Mrd.', 'comma', 1.2e9],
    ['3.5万', 'point', 35000],
    ['(1.5)', 'point', -1.5],
    ['−1.5', 'point', -1.5],
    ['1.5E+07', 'point', 1.5e7],
    ['.5', 'point', 0.5],
    ['１２.５', 'point', 12.5],
  ])('%s with a decimal %s is %d', (text, decimal, value) => expect(parseNumber(text, decimal)).toBe(value));

  it.each(['1,23', '1.2.3', '0,123', '0x10', '1e999', 'Infinity', '12 apples', '1-2', '.', '-', '0.77 Dividend'])(
    '%s is none with a decimal point',
    (text) => expect(parseNumber(text, 'point')).toBeNaN(),
  );

  it('reads back from every locale that writes it', () => {
    const marks = { en: 'point', 'en-IN': 'point', 'de-CH': 'point', de: 'comma', fr: 'comma', pl: 'comma' };
    const writers = Object.entries(marks).flatMap(([locale, mark]) =>
      [{}, { style: 'currency', currency: 'EUR' }].map((style) => [new Intl.NumberFormat(locale, style), mark]),
    );
    const reads = ([writer, mark], cents) => parseNumber(writer.format(cents / 100), mark) === cents / 100;
    fc.assert(fc.property(fc.constantFrom(...writers), fc.integer({ min: -1e12, max: 1e12 }), reads), runs);
  });

  it('is the same to the last bit when a row works it out', () => {
    fc.assert(
      fc.property(fc.stringMatching(/^[0-9]{1,9}(\.[0-9]{0,9})?x?$/), (text) => {
        const row = new TextRow(linesOf(`${text},"${text}"\n`, 'a.csv'), ',');
        row.next();
        const expected = text.length > 15 ? Number.NaN : Number(text);
        expect([...row.numbers.subarray(0, 2)]).toEqual([expected, expected]);
      }),
      runs,
    );
  });
});

describe('a time', () => {
  it.each([
    ['2024/3/5', '2024-03-05'],
    ['2024. 3. 5.', '2024-03-05'],
    ['05-MAR-2024', '2024-03-05'],
    ['05MAR2024', '2024-03-05'],
    ['Mar 5, 24', '2024-03-05'],
    ['Tuesday, March 5th, 2024', '2024-03-05'],
    ['2024年3月5日', '2024-03-05'],
    ['Mar 2024', '2024-03-01'],
    ['20240305 093000', '2024-03-05T09:30:00'],
    ['20240305  09:30:00 US/Eastern', '2024-03-05T09:30:00'],
    ['2024-03-05T23:30:00-05:00', '2024-03-05T23:30:00'],
    ['2024.03.05 12:05 AM', '2024-03-05T00:05:00'],
    ['Mar 5, 2024, 4:00:00 p.m. EST', '2024-03-05T16:00:00'],
    ['05-Oct-2024 16:00', '2024-10-05T16:00:00'],
    ['Tue Mar 05 2024 09:30:00 GMT-0500 (Eastern Standard Time)', '2024-03-05T09:30:00'],
  ])('%s is %s', (text, time) => expect(formatTime(parseTime(text))).toBe(time));

  it.each(['2023-02-29', '2024-13-01', '2024-03-05 25:00', '11:34', '2024.5', 'Q1 2024', '05/03/2024', '5/3/202'])(
    '%s is none without a date order',
    (text) => expect(parseTime(text)).toBeNaN(),
  );

  it('reads back from every language that writes it', () => {
    const orders = { 'en-US': 'mdy', 'en-GB': 'dmy', de: 'dmy', fr: 'dmy', es: 'dmy', pt: 'dmy', pl: 'dmy', zh: 'ymd' };
    const writers = Object.entries(orders).flatMap(([locale, order]) =>
      ['short', 'medium', 'long', 'full'].map((dateStyle) => [
        new Intl.DateTimeFormat(locale, { dateStyle, timeZone: 'UTC' }),
        order,
      ]),
    );
    fc.assert(
      fc.property(fc.constantFrom(...writers), fc.integer({ min: -7000, max: 25_000 }), ([writer, order], day) => {
        const text = writer.format(day * 86_400_000);
        expect(parseTime(text, order), text).toBe(day * 86_400_000);
      }),
      runs,
    );
  });
});

describe('delimited text', () => {
  it('gives back any cells that were quoted as RFC 4180 says', () => {
    const cell = fc.string({ unit: fc.constantFrom('a', '1', ' ', ',', '"', '\n', '上') });
    fc.assert(
      fc.property(
        fc.array(fc.tuple(cell, cell), { minLength: 1 }),
        fc.constantFrom('\n', '\r\n', '\r'),
        (rows, end) => {
          const escaped = (text) => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
          const text = [['a', 'b'], ...rows].map((row) => row.map(escaped).join(',')).join(end);
          expect(delimitedSheet(text, 'a.csv').head.slice(1)).toEqual(rows);
        },
      ),
      runs,
    );
  });
});
