import { counted } from '../../core/words.ts';
import { textBlocks } from '../../report/cells.ts';
import { stocksTable, warningsBlock } from '../../report/price-blocks.ts';
import { featuresTable } from '../../report/run/feature-blocks.ts';
import type { RunView } from '../../report/run/run-detail.ts';
import { isIdea } from '../../report/run-words.ts';
import { Blocks, Code } from '../blocks/blocks.tsx';
import { MaxUnfoldedRows, TableView } from '../blocks/table.tsx';
import { Card, PageSection } from '../parts/layout.tsx';

export function Data({ view: { record, config, omissions } }: { view: RunView }) {
  const text = `Made by treecast ${record.version} on ${record.createdAt.slice(0, 10)}.`;
  const blocks = [
    ...textBlocks(omissions, { tone: 'muted', title: 'Left out of these pages' }),
    warningsBlock(record.warnings),
    { ...stocksTable(record.stocks), title: 'Prices used' },
  ];
  return (
    <PageSection id="data" title="Data" text={text}>
      <Blocks blocks={blocks} />
      <Card title="The study">
        {!isIdea(record) && (
          <details>
            <summary>{counted(record.features.length, 'feature')}</summary>
            <MaxUnfoldedRows value={Infinity}>
              <div class="stack">
                <TableView {...featuresTable(record)} />
              </div>
            </MaxUnfoldedRows>
          </details>
        )}
        <details>
          <summary>study.yaml, which reruns it</summary>
          <Code code={config} />
        </details>
      </Card>
    </PageSection>
  );
}
