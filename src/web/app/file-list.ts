import type { Options, Upload } from '../../report/api-types.ts';
import { withOption } from '../../report/option-schema.ts';

const namesakes = (file: Upload, files: readonly Upload[]) => files.filter(({ name }) => name === file.name);

/** Files of one name are both kept, unless they are the same or `replaces` is set. The demo gives way to any other. */
export function withFiles(files: readonly Upload[], added: readonly Upload[], { replaces = false } = {}): Upload[] {
  const kept = files.filter(({ isDemo }) => !isDemo || added.length === 0);
  return [...new Map([...kept, ...added].map((file) => [replaces ? file.name : file.path, file])).values()];
}

export function labelOfFile(file: Upload, files: readonly Upload[]): string {
  const position = namesakes(file, files).indexOf(file);
  return position > 0 ? `${file.name} (${position + 1})` : file.name;
}

/** A file's key in `data.files`. Its bare name also serves the newer files that later take its place. */
export const keyOfFile = (file: Upload, files: readonly Upload[]) =>
  namesakes(file, files).length > 1 ? file.path : file.name;

/** The `data` section once the files have changed. How one file was read must not carry over to another. */
export function dataForFiles(data: Options, before: readonly Upload[], after: readonly Upload[]): Options {
  const byFile = (data.files ?? {}) as Options;
  const optionsOf = (file: Upload) =>
    before.some(({ path }) => path === file.path) ? byFile[keyOfFile(file, before)] : undefined;
  const kept = after.reduce<Options | undefined>(
    (all, file) => withOption(all, keyOfFile(file, after), optionsOf(file)),
    undefined,
  );
  return withOption(data, 'files', kept) ?? {};
}
