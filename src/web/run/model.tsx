import { rangeBlocks } from '../../report/range-blocks.ts';
import { importanceTables } from '../../report/run/feature-blocks.ts';
import {
  classBlocks,
  directionBlocks,
  foldsTable,
  scoresTable,
  steadinessBlocks,
} from '../../report/run/model-blocks.ts';
import type { RunView } from '../../report/run/run-detail.ts';
import type { FoldSummary, Summary } from '../../study/summary.ts';
import { Blocks } from '../blocks/blocks.tsx';
import { MaxUnfoldedRows, TableView } from '../blocks/table.tsx';
import { Frame, Legend } from '../charts/frame.tsx';
import { timeOf, timeScale } from '../charts/scale.ts';
import { Card, PageSection } from '../parts/layout.tsx';

const MAX_FOLD_LABELS = 16;
const RANKED_ROWS = 8;

function FoldsPicture({ folds }: { folds: readonly FoldSummary[] }) {
  const rowHeight = Math.min(20, 400 / folds.length);
  const every = Math.ceil(folds.length / MAX_FOLD_LABELS);
  const ticks = folds
    .map((_, value) => ({ value, text: `Fold ${value + 1}` }))
    .filter(({ value }) => value % every === 0);
  const times = folds.flatMap(({ trainFrom, trainTo, testFrom, testTo }) =>
    [trainFrom, trainTo, testFrom, testTo].map(timeOf),
  );
  return (
    <Frame
      label="The training and test period of each fold"
      height={40 + rowHeight * folds.length}
      x={(width) => timeScale(times, width / 80)}
      y={{ ticks, position: (fold) => 1 - (fold + 0.5) / folds.length }}
      grid="x"
      legend={<Legend series={[{ name: 'Trained on', muted: true }, { name: 'Tested on' }]} />}
    >
      {({ x, y }) =>
        folds.map(({ trainFrom, trainTo, testFrom, testTo }, fold) => {
          const span = (from: string, to: string) => `M${x(timeOf(from))} ${y(fold)}H${x(timeOf(to)) + 1}`;
          return (
            <g key={fold} stroke-width={0.62 * rowHeight}>
              <path class="bar series baseline-0" d={span(trainFrom, trainTo)} />
              <path class="bar series color-0" d={span(testFrom, testTo)} />
            </g>
          );
        })
      }
    </Frame>
  );
}

function Folds({ folds }: { folds: readonly FoldSummary[] }) {
  return (
    <Card title="Folds" note="Each fold fits a new model on its training period and forecasts its test period.">
      <FoldsPicture folds={folds} />
      <details>
        <summary>Dates and sizes</summary>
        <MaxUnfoldedRows value={Infinity}>
          <TableView {...foldsTable(folds)} />
        </MaxUnfoldedRows>
      </details>
    </Card>
  );
}

export function Model({ view: { record } }: { view: RunView<Summary> }) {
  const isScored = record.forecast.rows > 0;
  return (
    <PageSection id="model" title="Model" text="The evidence behind the verdict, from the test periods alone.">
      {isScored && (
        <Blocks
          blocks={[
            scoresTable(record),
            ...importanceTables(record).map((table) => ({ ...table, pageRows: RANKED_ROWS })),
            ...rangeBlocks(record),
            ...directionBlocks(record),
            ...classBlocks(record),
            ...steadinessBlocks(record),
          ]}
        />
      )}
      <Folds folds={record.folds} />
    </PageSection>
  );
}
