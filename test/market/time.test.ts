import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatTime, formatTimes, parseIsoTime } from '../../src/core/time.ts';

test('times are written as ISO 8601 writes them, before 1970 too', () => {
  const times = fc.integer({ min: Date.UTC(1700, 0), max: Date.UTC(2200, 0) });
  fc.assert(
    fc.property(times, (time) => {
      const iso = new Date(time).toISOString();
      expect([formatTime(time, false), formatTime(time, true)]).toEqual([iso.slice(0, 10), iso.slice(0, 19)]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('midnight has a clock only among other times of day', () => {
  const [midnight, noon] = ['1969-12-31', '1969-12-31 12:00:00'].map(parseIsoTime);
  expect(formatTime(midnight)).toBe('1969-12-31');
  expect(formatTimes(Float64Array.of(midnight, noon))).toEqual(['1969-12-31T00:00:00', '1969-12-31T12:00:00']);
});
