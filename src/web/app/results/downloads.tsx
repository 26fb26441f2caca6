import type { FolderFile } from '../../../report/api-types.ts';
import { Card, PageSection } from '../../parts/layout.tsx';
import { pathOf } from '../api.ts';

const CONTENTS = new Map([
  ['report.html', 'These results as one page that works offline, to keep or send.'],
  ['signals.csv', 'The signals as of the run. The Live tab saves newer ones.'],
  ['trades.csv', 'Every trade of the backtest.'],
  ['weights.csv', 'The target weights at each rebalance.'],
  ['equity.csv', 'The account and its benchmarks at each close.'],
  ['predictions.csv', 'Every tested forecast, by stock and date.'],
  ['forecasts.csv', "The recipe's forecasts, for a spreadsheet."],
  ['signal-log.jsonl', 'Every refresh of the signals, which the track record scores.'],
  ['study.yaml', 'The full config, which reruns the study.'],
  ['result.json', 'Every figure, for your own scripts.'],
  ['search.json', 'Every figure of the search, for your own scripts.'],
  ['document.json', 'This page as data, for your own scripts.'],
]);

const size = new Intl.NumberFormat('en-US', {
  notation: 'compact',
  style: 'unit',
  unit: 'byte',
  unitDisplay: 'narrow',
});

const fileLink = (id: string, name: string) => `/api/${pathOf('files', id, name)}`;

export const SaveReport = ({ id }: { id: string }) => (
  <a class="button" href={fileLink(id, 'report.html')} download>
    Save the report
  </a>
);

export function Downloads({ id, files }: { id: string; files: readonly FolderFile[] }) {
  const order = [...CONTENTS.keys()].reverse();
  const offered = files
    .filter(({ name }) => !name.endsWith('.treecast'))
    .sort((a, b) => order.indexOf(b.name) - order.indexOf(a.name));
  return (
    <PageSection title="Downloads" text={`These are also in the workspace, in its folder "${id}".`}>
      <Card>
        <ul class="files">
          {offered.map(({ name, bytes }) => (
            <li key={name}>
              <a class="symbol" href={fileLink(id, name)} download={name}>
                {name}
              </a>
              <span class="note">{CONTENTS.get(name)}</span>
              <span class="note">{size.format(bytes)}</span>
            </li>
          ))}
        </ul>
      </Card>
    </PageSection>
  );
}
