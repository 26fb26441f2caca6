import { useEffect, useState } from 'preact/hooks';
import { type Account, NO_ACCOUNT } from '../../../report/app/account.ts';
import { useLoaded } from '../../parts/hooks.ts';
import { get } from '../api.ts';
import { type Draft, type DraftProps, pricesOf } from '../draft.ts';
import { useSaving } from './use-saving.ts';

const PATH = 'risk/settings';

interface Saved {
  readonly account?: Account;
  readonly prices?: Pick<Draft, 'tickers' | 'files' | 'data'>;
}

/** The account of "My risk", as the server remembers it. Its prices come back too, unless the tab has others. */
export function useRiskAccount({ draft, change }: DraftProps) {
  const { save, saveError } = useSaving<Saved>(PATH);
  const [edited, setEdited] = useState<Account>();
  const loading = useLoaded(async () => {
    const { account = NO_ACCOUNT, prices } = await get<Saved>(PATH);
    if (prices && pricesOf(draft).length === 0) change(prices);
    return account;
  }, []);
  const account = edited ?? loading.value;
  const prices = { tickers: draft.tickers, files: draft.files, data: draft.data };
  const [firstPrices] = useState(JSON.stringify(prices));
  // A mere visit with another study's prices must not replace the account's.
  useEffect(() => {
    if (account && JSON.stringify(prices) !== firstPrices) save({ prices });
  }, [JSON.stringify(prices)]);
  const changeAccount = (changes: Partial<Account>) => {
    const changed = { ...(account as Account), ...changes };
    setEdited(changed);
    save({ account: changed, prices });
  };
  return { loading: { ...loading, value: account }, changeAccount, saveError };
}
