import type { DailySignals } from '../../../live/daily-view.ts';
import { failedDownloads, isFailedDownload, problem } from '../../../live/problems.ts';
import type { Tracking } from '../../../live/track-record.ts';
import type { DataWarning } from '../../../market/market.ts';
import { isEmpty, isSameSetting, withFills } from '../../../report/app/account.ts';
import { changeBlocks } from '../../../report/app/change-blocks.ts';
import type { DailySettings, DailyState, LastRefresh } from '../../../report/app/daily-types.ts';
import { textBlocks } from '../../../report/cells.ts';
import {
  modelWords,
  orderBlocks,
  outcomesTable,
  problemBlocks,
  trackBlocks,
} from '../../../report/daily/daily-blocks.ts';
import { dailyCsv } from '../../../report/daily/daily-csv.ts';
import { paperAccountBlocks, paperAccountChart } from '../../../report/daily/paper-account-blocks.ts';
import { warningsBlock } from '../../../report/price-blocks.ts';
import { riskOfOrdersBlocks } from '../../../report/risk-blocks.ts';
import { readableTimes } from '../../../report/run-words.ts';
import { Blocks } from '../../blocks/blocks.tsx';
import { Button, Callout } from '../../parts/layout.tsx';
import { saveCsv } from '../../parts/save-file.ts';
import { SignalsTable } from '../../run/signals.tsx';
import type { StockSource } from '../../run/stocks.tsx';

/** A failed download is said before all else, since it explains the rest. */
const failureBlocks = (warnings: readonly DataWarning[]) =>
  textBlocks(failedDownloads(warnings), { tone: 'bad', title: 'The prices were not updated' });

function otherWarnings(warnings: readonly DataWarning[]) {
  const others = warnings.filter((warning) => !isFailedDownload(warning));
  return others.length > 0 && warningsBlock(others);
}

function SaveCsv({ daily }: { daily: DailySignals }) {
  const what = daily.account ? 'orders' : 'signals';
  return <Button onClick={() => saveCsv(`${what}-${daily.asOf}`, dailyCsv(daily))}>Save the {what} as CSV</Button>;
}

const CHANGES: Readonly<Record<keyof DailySettings, string>> = {
  newerFiles: 'The price files have changed',
  account: 'The account has changed',
  refit: 'The choice to refit has changed',
  force: 'The choice to allow stale prices has changed',
};

interface Props extends Pick<StockSource, 'linkTo'> {
  readonly state: DailyState;
  readonly refresh: LastRefresh;
  readonly change: (changes: Partial<DailySettings>) => void;
}

const changedSetting = ({ state, refresh }: Props) =>
  (Object.keys(CHANGES) as (keyof DailySettings)[]).find(
    (name) => !isSameSetting(state.settings[name], refresh.settings[name]),
  );

/** Orders are shown only for the account, the prices and the bar that they were made for. */
function Orders(props: Props) {
  const { state, refresh, change } = props;
  const { daily, ordersRefusal } = refresh;
  const { account } = state.settings;
  const changed = changedSetting(props);
  if (isEmpty(account)) return null;
  const orders = daily.account?.orders ?? [];
  const fills = isSameSetting(account, refresh.settings.account) && !account.file && orders.length > 0 && (
    <Button onClick={() => change({ account: withFills(account, orders, daily.act.date.slice(0, 10)) })}>
      I placed the orders of {readableTimes(daily.asOf)}
    </Button>
  );
  if (changed || state.isExpired) {
    return (
      <Callout tone="warning" title="No orders are listed">
        <p>
          {changed ? CHANGES[changed] : 'A bar has closed'} since the last refresh. Refresh the signals to list them.
        </p>
        {fills && <div class="row">{fills}</div>}
      </Callout>
    );
  }
  if (!daily.account) {
    const said = new Set([...failedDownloads(daily.warnings), ...daily.problems.map(({ message }) => message)]);
    const reasons = (ordersRefusal ?? '').split('\n').filter((line) => !said.has(line));
    return <Blocks blocks={textBlocks(reasons, { tone: 'bad', title: 'There are no orders' })} />;
  }
  return (
    <>
      <Blocks blocks={orderBlocks(daily.account)} />
      <div class="row">
        <SaveCsv daily={daily} />
        {fills}
        {fills && <span class="note">That enters them in your account at the last close. Then correct the cash.</span>}
      </div>
      <Blocks blocks={riskOfOrdersBlocks(daily.risk)} />
    </>
  );
}

export function Refreshed(props: Props) {
  const { state, refresh, linkTo } = props;
  const { daily } = refresh;
  const { notices, warnings, act, log, model, leaks } = daily;
  const unlogged = `These signals were not logged, so the track record will not score them. ${log.error}`;
  const isOld = state.isExpired || changedSetting(props) === 'newerFiles';
  const whyOld = state.isExpired ? 'A bar has closed' : CHANGES.newerFiles;
  const problems = isOld ? [problem('stale-prices', whyOld), ...daily.problems] : daily.problems;
  return (
    <>
      {isOld ? (
        <Callout tone="warning" title="These signals are old">
          {whyOld} since they were made. Refresh them.
        </Callout>
      ) : (
        <Blocks blocks={[...failureBlocks(warnings), ...problemBlocks(daily)]} />
      )}
      <p class="lead">
        Signals as of {readableTimes(daily.asOf)}. {!isOld && act.text}
      </p>
      <Blocks blocks={[...textBlocks(leaks, { tone: 'bad', title: 'Leaks the future' }), ...changeBlocks(refresh)]} />
      <SignalsTable record={daily} linkTo={linkTo}>
        <Orders {...props} />
        <Blocks blocks={textBlocks(log.error ? [...notices, unlogged] : notices, { tone: 'warning' })} />
      </SignalsTable>
      <div class="row">
        <SaveCsv daily={{ ...daily, account: undefined, problems }} />
        <span class="note">{modelWords(model)}</span>
      </div>
      <Blocks blocks={[otherWarnings(warnings)]} />
    </>
  );
}

export function Tracked({ record }: { record: Tracking }) {
  const paper = record.paperAccount;
  return (
    <Blocks
      blocks={[
        ...failureBlocks(record.warnings),
        ...textBlocks(record.notices, { tone: 'muted' }),
        ...trackBlocks(record),
        ...paperAccountBlocks(paper),
        paper !== null && paper.bars > 0 && paperAccountChart(paper),
        record.outcomes.length > 0 && outcomesTable(record),
        otherWarnings(record.warnings),
      ]}
    />
  );
}
