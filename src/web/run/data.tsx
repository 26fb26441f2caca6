import { counted } from '../../core/words.ts';
import type { DataWarning } from '../../market/market.ts';
import type { Block } from '../../report/document.ts';
import type { RunView } from '../../report/run/run-view.ts';
import { Blocks, Code } from '../blocks/blocks.tsx';
import { Card, PageSection } from '../parts/layout.tsx';

export function warningsBlock(warnings: readonly DataWarning[]): Block {
  if (warnings.length === 0)
    return { kind: 'text', tone: 'good', text: 'The checks found nothing wrong with these prices.' };
  return {
    kind: 'table',
    title: 'What was wrong with the prices',
    note: 'Each row says what was found and what was done about it.',
    columns: [{ title: 'Stock' }, { title: 'Date' }, { title: 'Finding' }],
    rows: warnings.map(({ symbol, date, message }) => [symbol, date ?? '', message]),
  };
}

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
          {
            kind: 'table',
            title: 'Prices used',
            columns: [
              { title: 'Stock' },
              { title: 'First bar' },
              { title: 'Last bar' },
              { title: 'Bars', format: 'whole' },
            ],
            rows: record.stocks.map(({ symbol, first, last, bars }) => [symbol, first, last, bars]),
          },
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
