import { useEffect, useMemo, useRef } from 'preact/hooks';
import { counted } from '../../core/words.ts';
import type { RiskResult } from '../../live/account-risk.ts';
import type { Upload } from '../../report/api-types.ts';
import { type Account, accountOptions } from '../../report/app/account.ts';
import { textBlocks } from '../../report/cells.ts';
import { warningsBlock } from '../../report/price-blocks.ts';
import { riskDocument } from '../../report/risk-blocks.ts';
import { Blocks, DocumentSections } from '../blocks/blocks.tsx';
import { useSessionState } from '../parts/hooks.ts';
import { Button, Callout, Card, Loaded, PageSection, PageTitle, Waiting } from '../parts/layout.tsx';
import { post, useAction } from './api.ts';
import { useRiskAccount } from './daily/risk-account.ts';
import { type DraftProps, pricesOf } from './draft.ts';
import { HoldingsFields } from './holdings-form.tsx';
import { ReadingOptions, RefusedFiles, useInspection } from './inspection.tsx';
import { Chips, DropZone, TickerBox } from './prices-input.tsx';

const BOXES = [
  { name: 'horizon', title: 'Bars ahead', min: 1, max: 250, step: 1 },
  { name: 'level', title: 'Level, in percent', min: 80, max: 99.5, step: 0.5 },
] as const;

const DEFAULT_SETTINGS = { horizon: '1', level: '95', sectors: [] as readonly Upload[] };

function Result({ result }: { result: RiskResult }) {
  const { title, lead, sections } = useMemo(() => riskDocument(result), [result]);
  return (
    <>
      <PageSection id="risk" title={title}>
        <p class="lead">{lead}</p>
        <Blocks blocks={textBlocks(result.notices, { tone: 'warning' })} />
      </PageSection>
      <DocumentSections sections={sections} />
      {result.warnings.length > 0 && (
        <PageSection title="The prices">
          <Blocks blocks={[warningsBlock(result.warnings)]} />
        </PageSection>
      )}
    </>
  );
}

interface AccountProps {
  readonly account: Account;
  readonly changeAccount: (changes: Partial<Account>) => void;
}

function RiskForm({ account, changeAccount, ...props }: DraftProps & AccountProps) {
  const { draft, change } = props;
  const [settings, changeSettings] = useSessionState('risk settings', DEFAULT_SETTINGS);
  const [answer, setAnswer] = useSessionState<{ asked?: string; result?: RiskResult }>('risk', {});
  const reading = useInspection(draft);
  const { isBusy, error, act } = useAction();

  const request = {
    prices: pricesOf(draft),
    data: { ...draft.data, sectors: settings.sectors[0]?.path },
    horizon: Number(settings.horizon),
    level: Number(settings.level) / 100,
    ...accountOptions(account),
  };
  // Figures for another account than the one in the form would mislead.
  const result = answer.asked === JSON.stringify(request) && !isBusy && !error ? answer.result : undefined;
  const measure = (event: Event) => {
    event.preventDefault();
    act(async () => setAnswer({ asked: JSON.stringify(request), result: await post('risk', request) }));
  };
  const outcome = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (result || error) outcome.current?.scrollIntoView();
  }, [result, error]);

  const hasPrices = request.prices.length > 0;
  const symbols = (hasPrices && reading.value?.symbols.map(({ symbol }) => symbol)) || [];
  const refused = reading.isPending ? [] : reading.value?.refused;
  const fault = reading.error ?? (!reading.isPending && reading.value?.obstacle);
  const sectors = { tickers: [], files: settings.sectors };
  const chooseSectors = ({ files = [] }: { files?: readonly Upload[] }) => changeSettings({ sectors: files.slice(-1) });
  return (
    <>
      <PageTitle
        title="The risk of what you hold"
        text="How far your account may move, and which positions carry that risk. No study is needed."
      />
      <div class="grid">
        <Card half title="Prices" note="Type tickers or drop files, for every stock that you hold.">
          <TickerBox prices={draft} onChange={change} />
          <DropZone prices={draft} onChange={change} />
          <Chips prices={draft} onChange={change} refused={refused} />
          <RefusedFiles {...props} refused={refused} />
          {hasPrices && reading.isPending && <Waiting>Reading the prices…</Waiting>}
          {hasPrices && fault && <Callout tone="bad">{fault}</Callout>}
          {symbols.length > 0 && !reading.isPending && <p class="note">{counted(symbols.length, 'stock')} ready.</p>}
          {hasPrices && <ReadingOptions {...props} refused={reading.value?.refused} />}
        </Card>
        <Card half title="Holdings" note="Shares are negative when short. Cash includes what short sales brought in.">
          <form class="stack" onSubmit={measure}>
            <HoldingsFields account={account} symbols={symbols} onChange={changeAccount} isForRisk />
            <details>
              <summary>Horizon, level and sectors</summary>
              <div class="stack">
                <div class="fields">
                  {BOXES.map(({ name, title, ...limits }) => (
                    <label key={name} class="field">
                      {title}
                      <input
                        type="number"
                        required
                        {...limits}
                        value={settings[name]}
                        onInput={({ currentTarget }) => changeSettings({ [name]: currentTarget.value })}
                      />
                    </label>
                  ))}
                </div>
                <DropZone
                  prices={sectors}
                  onChange={chooseSectors}
                  words="Drop a file with symbol and sector columns"
                />
                <Chips prices={sectors} onChange={chooseSectors} />
              </div>
            </details>
            <div class="row">
              <Button look="primary" disabled={isBusy}>
                Measure the risk
              </Button>
            </div>
          </form>
        </Card>
      </div>
      <div ref={outcome} class="stack">
        {isBusy && <Waiting>Measuring the risk, and testing it on the past…</Waiting>}
        {error && <Callout tone="bad">{error}</Callout>}
        {result && <Result result={result} />}
      </div>
    </>
  );
}

/** The prices are those of the study being put together, so that they are given once for both. */
export function RiskPage(props: DraftProps) {
  const { loading, changeAccount, saveError } = useRiskAccount(props);
  return (
    <>
      {saveError && <Callout tone="bad">{saveError}</Callout>}
      <Loaded from={loading}>
        {(account) => <RiskForm {...props} account={account} changeAccount={changeAccount} />}
      </Loaded>
    </>
  );
}
