import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decode, encode } from '../../src/core/codec.ts';

const format = { name: 'sample', version: 2 };
const roundTrip = (data) => decode(format, encode(format, data), 'a.bin');
const sample = encode(format, { title: 'é', cells: Float64Array.of(1, NaN), flags: Uint8Array.of(7) });

test('any plain data comes back the same', () => {
  const { data } = fc.letrec((tie) => ({
    data: fc.oneof(
      fc.constantFrom(null, undefined, true, NaN, -0, Infinity, -Infinity, '$', '$NaN', '$#0', '$$'),
      fc.double(),
      fc.string({ unit: 'binary' }),
      fc.oneof(fc.float64Array(), fc.float32Array(), fc.int32Array(), fc.uint16Array(), fc.int8Array()),
      fc.array(tie('data'), { maxLength: 4 }),
      fc.dictionary(fc.string(), tie('data'), { maxKeys: 4, noNullPrototype: true }),
    ),
  }));
  fc.assert(
    fc.property(data, (value) => void expect(roundTrip(value)).toEqual(value)),
    { seed: 1, numRuns: 200 },
  );
});

test('the bytes follow the documented layout', () => {
  const header = Buffer.from('{"name":"sample","version":2,"arrays":[["Int16Array",2]]}');
  const body = Buffer.concat([Buffer.from('["$#0","$NaN"]'), Buffer.from([1, 0, 0, 1])]);
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const opening = [Buffer.from('TREECAST'), words(1, header.length, 14, crc32(header))];
  expect(Buffer.from(encode(format, [Int16Array.of(1, 256), NaN]))).toEqual(
    Buffer.concat([...opening, header, body, words(crc32(body))]),
  );
});

test('a view stores only its own cells, and an array used twice is stored once', () => {
  const view = new Float64Array(10_000).fill(3).subarray(50, 150);
  expect(encode(format, [view, view]).length).toBeLessThan(view.byteLength + 120);
  const [first, second] = roundTrip([view, view]);
  expect(first).toEqual(view);
  expect(second).toBe(first);
  expect(first.buffer).toBeInstanceOf(SharedArrayBuffer);
});

test('a key called __proto__ stays a key', () => {
  const decoded = roundTrip(JSON.parse('{"__proto__":{"isOdd":true}}'));
  expect(Object.keys(decoded)).toEqual(['__proto__']);
  expect(decoded.isOdd).toBeUndefined();
});

test.each([[() => 1], [new Map()], [new Date(0)]])('%s is refused, not silently lost', (value) => {
  expect(() => encode(format, { value })).toThrow(/"value" is a \w+, which is not plain data/);
});

test('bytes cut off at any point are called truncated', () => {
  for (let size = 0; size < sample.length; size++) {
    expect(() => decode(format, sample.subarray(0, size), 'a.bin')).toThrow('a.bin: this sample file is truncated');
  }
});

test('every flipped bit, and any byte added, is noticed', () => {
  for (let bit = 0; bit < sample.length * 8; bit++) {
    const damaged = sample.with(bit >> 3, sample[bit >> 3] ^ (1 << (bit & 7)));
    expect(() => decode(format, damaged, 'a.bin')).toThrow(/^a\.bin: /);
  }
  expect(() => decode(format, sample.with(-6, 1), 'a.bin')).toThrow('corrupt');
  expect(() => decode(format, Uint8Array.of(...sample, 0), 'a.bin')).toThrow('corrupt');
});

test('an older version opens; a newer one, another format or another kind of file is named', () => {
  expect(decode({ ...format, version: 3 }, sample, 'a.bin').title).toBe('é');
  expect(() => decode({ ...format, version: 1 }, sample, 'a.bin')).toThrow('saved by a newer treecast');
  expect(() => decode({ name: 'model', version: 2 }, sample, 'a.bin')).toThrow('holds a treecast sample, not a model');
  expect(() => decode(format, Buffer.from('Date,Close\n'), 'a.bin')).toThrow('not a treecast sample file');
});
