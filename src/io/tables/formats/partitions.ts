import { unescape as percentDecode } from 'node:querystring';

/** The `key=value` folders on a file's path, as Spark and pandas split a table: the nearest first. */
export function partitionsOf(fileName: string): [key: string, value: string][] {
  const folders = fileName.split(/[\\/]/).slice(0, -1).reverse();
  return folders.flatMap((folder) => {
    const [, key, value] = /^([^=]+)=(.+)$/.exec(folder) ?? [];
    return key ? [[key, percentDecode(value)] as [string, string]] : [];
  });
}
