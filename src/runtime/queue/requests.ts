import { createHash, randomUUID } from 'node:crypto';
import { byteChunks, joinData, splitData, type TypedArray, typeNameOf } from '../../core/codec-text.ts';
import type { TaskRequest } from '../threads.ts';
import type { PackedRequest, Parcel } from './protocol.ts';
import { RefCountedCache } from './ref-counted-cache.ts';
import type { Store } from './store.ts';

/** A smaller array costs less to send again than to ask for. */
const LARGE_BYTES = 2 ** 15;
const HASH_CHUNK_BYTES = 2 ** 30;

function contentHash(array: TypedArray): string {
  const hash = createHash('sha256').update(typeNameOf(array));
  for (const chunk of byteChunks(array, HASH_CHUNK_BYTES)) hash.update(chunk);
  return hash.digest('base64url');
}

/** The client's side: keeps a request in the store while `use` runs, uploading only the large arrays not yet there. */
export function requestSender(store: Store) {
  const uploads = new RefCountedCache<Parcel>((parcel) => store.remove(parcel));
  let hashes = new WeakMap<TypedArray, string>();
  let openRequests = 0;

  return async <Result>(request: TaskRequest, use: (parcel: Parcel) => Promise<Result>): Promise<Result> => {
    const { text, arrays } = splitData(request);
    const acquired: string[] = [];
    const upload = (array: TypedArray) => {
      const hash = hashes.get(array) ?? contentHash(array);
      hashes.set(array, hash);
      acquired.push(hash);
      return uploads.acquire(hash, array.byteLength, () => store.put(hash, array));
    };
    openRequests++;
    try {
      const packed = await Promise.all(arrays.map((array) => (array.byteLength < LARGE_BYTES ? array : upload(array))));
      const parcel = await store.put(randomUUID(), { text, arrays: packed } satisfies PackedRequest);
      return await use(parcel).finally(() => store.remove(parcel));
    } finally {
      for (const hash of acquired) uploads.release(hash);
      // With no job under way, the caller is free to change its arrays.
      if (--openRequests === 0) hashes = new WeakMap();
    }
  };
}

/** A worker's side: lends a request to `use`, downloading only the large arrays that it has not kept. */
export function requestReceiver(store: Store) {
  const downloads = new RefCountedCache<TypedArray>();

  return async <Result>(parcel: Parcel, use: (request: TaskRequest) => Promise<Result>): Promise<Result> => {
    const { text, arrays: packed } = await store.get<PackedRequest>(parcel);
    const acquired: string[] = [];
    const download = (array: Parcel) => {
      acquired.push(array.name);
      return downloads.acquire(array.name, array.size, () => store.get(array));
    };
    try {
      const arrays = await Promise.all(packed.map((array) => (ArrayBuffer.isView(array) ? array : download(array))));
      return await use(joinData({ text, arrays }) as TaskRequest);
    } finally {
      for (const name of acquired) downloads.release(name);
    }
  };
}
