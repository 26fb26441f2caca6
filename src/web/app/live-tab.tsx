import { useEffect, useRef } from 'preact/hooks';
import type { LiveUse, RefreshJob } from '../../report/api-types.ts';
import { LABELS } from '../../report/wording.ts';
import { Code } from '../blocks/blocks.tsx';
import { useLoaded, useSessionState } from '../parts/hooks.ts';
import { Button, Callout, Card, Loaded, PageSection } from '../parts/layout.tsx';
import type { StockSource } from '../run/stocks.tsx';
import { get, pathOf, post, useAction, usePolled } from './api.ts';
import { type Prices, pricesOf } from './draft.ts';
import { accountOptions, HoldingsFields, NO_ACCOUNT } from './holdings-form.tsx';
import { Refreshed } from './live-results.tsx';
import { Chips, DropZone } from './prices-input.tsx';
import { isRunning } from './progress.tsx';

interface Props {
  readonly id: string;
  readonly source: StockSource;
}

/** The run's latest refresh. The server keeps it, so it outlasts a reload. */
function useRefresh(id: string) {
  const path = pathOf('runs', id, 'refresh');
  const { value, error: silence, askAgain } = usePolled<RefreshJob | { state?: undefined }>(path, isRunning);
  const { isBusy, error = silence, act } = useAction();
  const job = value?.state ? value : undefined;
  const start = (kind: RefreshJob['kind'], request: object) =>
    act(() => post(pathOf('runs', id, kind), request).finally(askAgain));
  return { path, job, error, isBusy: isBusy || job?.state === 'running', start };
}

function FromTerminal({ title, note, commands }: { title: string; note: string; commands: readonly string[] }) {
  return (
    <Card title={title} note={note}>
      {commands.map((command) => (
        <Code key={command} code={command} />
      ))}
    </Card>
  );
}

function LiveForm({ id, source, use }: Props & { use: LiveUse }) {
  const [prices, changePrices] = useSessionState<Prices>(`prices of ${id}`, { tickers: [], files: [] });
  const [account, changeAccount] = useSessionState(`account of ${id}`, NO_ACCOUNT);
  const [switches, changeSwitches] = useSessionState(`switches of ${id}`, { refit: false, force: false });
  const { path, job, error, isBusy, start } = useRefresh(id);
  const answer = useRef<HTMLDivElement>(null);
  useEffect(() => void answer.current?.scrollIntoView({ block: 'nearest' }), [job?.state, error]);

  const request = { prices: pricesOf(prices), ...switches };
  const disabled = isBusy || (use.arePricesOutside && request.prices.length === 0);
  const listOrders = (event: Event) => {
    event.preventDefault();
    start('signals', { ...request, ...accountOptions(account) });
  };
  const pricesNote = use.arePricesOutside
    ? "This run's prices are outside the workspace, where the app does not read. Drop a file for every stock, with its whole history, or use the commands below."
    : 'Tickers update themselves. For a run on files, drop the latest ones, with their whole history.';
  return (
    <>
      <Card half title="Newer prices" note={pricesNote}>
        <DropZone prices={prices} onChange={changePrices} replaces />
        <Chips prices={prices} onChange={changePrices} />
      </Card>
      <Card
        half
        title="What to do"
        note="Refresh after each close. Only signals logged in time to act on count as live."
      >
        {(['refit', 'force'] as const)
          .filter((name) => name !== 'refit' || use.canRefit)
          .map((name) => (
            <label key={name} class="check">
              <input
                type="checkbox"
                checked={switches[name]}
                onChange={() => changeSwitches({ [name]: !switches[name] })}
              />
              {LABELS[name]}
            </label>
          ))}
        <div class="row">
          <Button look="primary" disabled={disabled} onClick={() => start('signals', request)}>
            Refresh the signals
          </Button>
          <Button disabled={disabled} onClick={() => start('track', request)}>
            Show the track record
          </Button>
        </div>
      </Card>
      <Card>
        <details>
          <summary>Orders for your account</summary>
          <form class="stack" onSubmit={listOrders}>
            <p class="note">
              What the tested strategy would do with what you hold. Nothing is sent to a broker. Shares are negative
              when short; stops are measured from the price paid and its date.
            </p>
            <HoldingsFields account={account} symbols={source.symbols} onChange={changeAccount} />
            <div class="row">
              <Button look="primary" disabled={disabled}>
                List the orders
              </Button>
            </div>
          </form>
        </details>
      </Card>
      {(error || job) && (
        <div ref={answer}>
          {error ? (
            <Callout tone="bad">{error}</Callout>
          ) : (
            job && <Refreshed job={job} path={path} linkTo={source.linkTo} />
          )}
        </div>
      )}
      {use.arePricesOutside && (
        <FromTerminal
          title="From a terminal"
          note="These read the prices where they are. The first refreshes the signals; the second shows the track record."
          commands={use.commands}
        />
      )}
    </>
  );
}

/** A run's model on newer prices, and how its logged signals turned out. */
export function LiveTab({ id, source }: Props) {
  const loading = useLoaded(() => get<LiveUse>(pathOf('runs', id, 'live')), [id]);
  return (
    <PageSection
      title="Live"
      text="Get its signals on newer prices. Each refresh is logged, and the track record scores the log as outcomes arrive."
    >
      <Loaded from={loading}>
        {(use) =>
          use.obstacle ? (
            <FromTerminal title="Only a terminal can refresh this run" note={use.obstacle} commands={use.commands} />
          ) : (
            <LiveForm id={id} source={source} use={use} />
          )
        }
      </Loaded>
    </PageSection>
  );
}
