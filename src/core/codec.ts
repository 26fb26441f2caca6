import crc32 from 'crc-32';
import * as z from 'zod';
import { arrayTypeNames, arrayTypeOf, byteChunks, joinData, splitData, typeNameOf } from './codec-text.ts';
import { InputError } from './input-error.ts';
import { joinInto, sharedArray } from './numeric/arrays.ts';
import { sum } from './numeric/statistics.ts';

// The layout is in docs/learners.md. Numbers are little-endian, as on every platform that we run on.
const MAGIC = 'TREECAST';
const LAYOUT_VERSION = 1;
const WORD_BYTES = 4;
const OPENING_BYTES = MAGIC.length + 4 * WORD_BYTES;
const CHUNK_BYTES = 2 ** 24;

/** What the bytes hold. A reader takes its own version and earlier ones. */
export interface DataFormat {
  readonly name: string;
  readonly version: number;
  /** Turns what an earlier version stored into what this one stores. */
  readonly upgrade?: (data: unknown, version: number) => unknown;
}

const headerSchema = z.object({
  name: z.string(),
  version: z.int(),
  arrays: z.array(z.tuple([z.enum(arrayTypeNames), z.int().min(0)])),
});

const utf8 = (text: string) => new TextEncoder().encode(text);
const textOf = (bytes: Uint8Array) => new TextDecoder().decode(bytes);
const words = (...values: number[]) => new Uint8Array(Int32Array.from(values).buffer);

/** Plain data (JSON values, NaN, infinities, typed arrays) as consecutive pieces, most of them views of its arrays. */
export function* encodeChunks({ name, version }: DataFormat, data: unknown): Generator<Uint8Array> {
  const { text, arrays } = splitData(data);
  const header = utf8(JSON.stringify({ name, version, arrays: arrays.map((one) => [typeNameOf(one), one.length]) }));
  const json = utf8(text);
  yield utf8(MAGIC);
  yield words(LAYOUT_VERSION, header.length, json.length, crc32.buf(header));
  yield header;
  let checksum = 0;
  for (const array of [json, ...arrays]) {
    for (const chunk of byteChunks(array, CHUNK_BYTES)) {
      checksum = crc32.buf(chunk, checksum);
      yield chunk;
    }
  }
  yield words(checksum);
}

export function encode(format: DataFormat, data: unknown): Uint8Array {
  const chunks = [...encodeChunks(format, data)];
  return joinInto(new Uint8Array(sum(chunks.map((chunk) => chunk.length))), chunks);
}

function refusals({ name }: DataFormat, source: string) {
  const refusal = (problem: string) => () => new InputError(`${source}: ${problem}`);
  return {
    foreign: refusal(`this is not a treecast ${name} file. Check the path.`),
    newer: refusal(`this ${name} was saved by a newer treecast. Upgrade treecast to open it.`),
    truncated: refusal(`this ${name} file is truncated. Copy or save it again.`),
    corrupt: refusal(`this ${name} file is corrupt. Copy or save it again.`),
    holding: (other: string) => refusal(`this file holds a treecast ${other}, not a ${name}. Check the path.`)(),
  };
}

/** Checks all that can be checked before memory is set aside for the arrays. */
function* readHeader(format: DataFormat, size: number, refuse: ReturnType<typeof refusals>) {
  const opening = new Uint8Array(Math.min(size, OPENING_BYTES));
  yield opening;
  if (!MAGIC.startsWith(textOf(opening.subarray(0, MAGIC.length)))) throw refuse.foreign();
  if (size < OPENING_BYTES) throw refuse.truncated();
  const [layout, headerBytes, jsonBytes, checksum] = new Uint32Array(opening.buffer, MAGIC.length);
  if (layout !== LAYOUT_VERSION) throw layout > LAYOUT_VERSION ? refuse.newer() : refuse.corrupt();
  if (size < OPENING_BYTES + headerBytes) throw refuse.truncated();

  const header = new Uint8Array(headerBytes);
  yield* byteChunks(header, CHUNK_BYTES);
  if (headerBytes === 0 || crc32.buf(header) >>> 0 !== checksum) throw refuse.corrupt();
  const { name, version, arrays } = headerSchema.parse(JSON.parse(textOf(header)));
  if (name !== format.name) throw refuse.holding(name);
  if (version > format.version) throw refuse.newer();

  const arrayBytes = sum(arrays.map(([type, length]) => arrayTypeOf(type).BYTES_PER_ELEMENT * length));
  const expectedSize = OPENING_BYTES + headerBytes + jsonBytes + arrayBytes + WORD_BYTES;
  if (size !== expectedSize) throw size < expectedSize ? refuse.truncated() : refuse.corrupt();
  return { version, jsonBytes, shapes: arrays };
}

/**
 * Decodes `size` bytes. It yields places for the caller to fill with the next ones, so they are read straight into the
 * final arrays, in shared memory. `source` opens each error.
 */
export function* decodeChunks(format: DataFormat, size: number, source: string): Generator<Uint8Array, unknown> {
  const refuse = refusals(format, source);
  const { version, jsonBytes, shapes } = yield* readHeader(format, size, refuse);
  const json = new Uint8Array(jsonBytes);
  const arrays = shapes.map(([type, length]) => sharedArray(arrayTypeOf(type), length));
  let checksum = 0;
  for (const array of [json, ...arrays]) {
    for (const chunk of byteChunks(array, CHUNK_BYTES)) {
      yield chunk;
      checksum = crc32.buf(chunk, checksum);
    }
  }
  const closing = new Int32Array(1);
  yield new Uint8Array(closing.buffer);
  if (closing[0] !== checksum) throw refuse.corrupt();
  const data = joinData({ text: textOf(json), arrays });
  return version < format.version && format.upgrade ? format.upgrade(data, version) : data;
}

export function decode(format: DataFormat, bytes: Uint8Array, source: string): unknown {
  const decoder = decodeChunks(format, bytes.length, source);
  for (let offset = 0; ; ) {
    const { done, value } = decoder.next();
    if (done) return value;
    value.set(bytes.subarray(offset, offset + value.length));
    offset += value.length;
  }
}
