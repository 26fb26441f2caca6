import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';

/** A new empty folder, removed when the tests end. */
export const scratchFolder = () => mkdtempSync(join(inject('scratchRoot'), 'case-'));
