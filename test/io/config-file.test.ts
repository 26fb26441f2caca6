import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readConfig } from '../../src/io/config-file.ts';
import { scratchFolder } from '../support/scratch.ts';

test.each(['utf8', 'utf16le'])(
  'a config in %s with a byte-order mark, as PowerShell writes it, is read',
  async (encoding) => {
    const path = join(scratchFolder(), 'study.yaml');
    writeFileSync(path, '\ufeffprices: [0700]\r\nseed: 2\r\n', encoding);
    expect(await readConfig(path)).toEqual({ prices: ['0700'], seed: 2 });
  },
);
