import { counted } from '../../core/words.ts';
import { stocksTable, warningsBlock } from '../../report/price-blocks.ts';
import type { RunView } from '../../report/run/run-detail.ts';
import { Blocks, Code } from '../blocks/blocks.tsx';
import { Card, PageSection } from '../parts/layout.tsx';

export function Data({ view: { record, config, omissions } }: { view: RunView }) {
  return (
    <PageSection
      id="data"
      title="Data"
      text={`Made by treecast ${record.version} on ${record.createdAt.slice(0, 10)}.`}
    >
      <Blocks
        blocks={[
          omissions.length > 0 && { kind: 'text', tone: 'muted', title: 'Left out of these pages', text: omissions },
          warningsBlock(record.warnings),
          { ...stocksTable(record.stocks), title: 'Prices used' },
        ]}
      />
      <Card title="The study">
        <details>
          <summary>{counted(record.features.length, 'feature')}</summary>
          <p class="note">{record.features.join(', ')}</p>
        </details>
        <details>
          <summary>study.yaml, which reruns it</summary>
          <Code code={config} />
        </details>
      </Card>
    </PageSection>
  );
}
