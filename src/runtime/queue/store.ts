import type { Redis } from 'ioredis';
import { decodeChunks, encodeChunks } from '../../core/codec.ts';
import { KEY_PREFIX, type Parcel } from './protocol.ts';

const FORMAT = { name: 'parcel', version: 1 };
/** Far below Redis's limit of 512 MB a value, so that no one command holds up the others. */
const PIECE_BYTES = 2 ** 22;
/** Long enough for a client that is too busy computing to renew it. */
const LEASE_SECONDS = 1800;

/** The same bytes in pieces of PIECE_BYTES, all but the last. */
function* evenPieces(chunks: Iterable<Uint8Array>): Generator<Buffer> {
  let parts: Uint8Array[] = [];
  let room = PIECE_BYTES;
  for (let chunk of chunks) {
    while (chunk.length > room) {
      yield Buffer.concat([...parts, chunk.subarray(0, room)]);
      chunk = chunk.subarray(room);
      parts = [];
      room = PIECE_BYTES;
    }
    parts.push(chunk);
    room -= chunk.length;
  }
  yield Buffer.concat(parts);
}

const fieldsOf = ({ name, size }: Parcel) =>
  Array.from({ length: Math.ceil(size / PIECE_BYTES) }, (_, piece) => `${name}:${piece}`);

/** All the data of one client's jobs, in one Redis hash that expires unless it is renewed. */
export class Store {
  readonly #redis: Redis;
  readonly #key: string;

  constructor(redis: Redis, client: string) {
    this.#redis = redis;
    this.#key = `${KEY_PREFIX}:data:${client}`;
  }

  async put(name: string, data: unknown): Promise<Parcel> {
    let size = 0;
    for (const piece of evenPieces(encodeChunks(FORMAT, data))) {
      await Promise.all([this.#redis.hset(this.#key, `${name}:${size / PIECE_BYTES}`, piece), this.renew()]);
      size += piece.length;
    }
    return { name, size };
  }

  async get<Data>(parcel: Parcel): Promise<Data> {
    const decoder = decodeChunks(FORMAT, parcel.size, 'The queue');
    let step = decoder.next();
    let filled = 0;
    for (const field of fieldsOf(parcel)) {
      const piece = await this.#redis.hgetBuffer(this.#key, field);
      if (!piece) throw new Error("The queue has lost a job's data. Set Redis's maxmemory-policy to noeviction.");
      for (let read = 0; read < piece.length && !step.done; ) {
        const copied = piece.copy(step.value, filled, read);
        read += copied;
        filled = (filled + copied) % step.value.length;
        if (filled === 0) step = decoder.next();
      }
    }
    return step.value as Data;
  }

  async remove(parcel: Parcel): Promise<void> {
    await this.#redis.hdel(this.#key, ...fieldsOf(parcel));
  }

  /** False when there is nothing left to renew. */
  async renew(): Promise<boolean> {
    return (await this.#redis.expire(this.#key, LEASE_SECONDS)) === 1;
  }

  async clear(): Promise<void> {
    await this.#redis.unlink(this.#key);
  }
}
