import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const EXAMPLE = /@example\n(.*?)\*\/\s*(?:export |declare |async )*(?:function|const) (\w+)/gs;

/** The `@example` of each declaration in a folder's TypeScript files, as its name and its code. */
export function examplesIn(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.ts'));
  return files.flatMap((file) =>
    [...readFileSync(join(folder, file), 'utf8').matchAll(EXAMPLE)].map(([, comment, name]) => ({
      name,
      code: comment.replace(/^ *\* ?/gm, ''),
    })),
  );
}

/** One module that runs them all, each in a block of its own. */
export function exampleModule(examples, exportNames) {
  const blocks = examples.map(({ name, code }) => `{ // ${name}\n${code}}\n`);
  return `import { ${exportNames.join(', ')} } from 'treecast';\n${blocks.join('')}`;
}
