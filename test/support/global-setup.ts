import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function setup({ provide }) {
  const root = mkdtempSync(join(tmpdir(), 'treecast-test-'));
  provide('scratchRoot', root);
  return () => rmSync(root, { recursive: true, force: true });
}
