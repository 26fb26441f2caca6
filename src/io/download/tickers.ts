import { InputError } from '../../core/input-error.ts';

/** AAPL, BRK-B, M&M.NS, 7203.T, ^GSPC, EURUSD=X, NIFTY_FIN_SERVICE.NS. */
const TICKER = /^\^?[A-Z\d][A-Z\d&_-]{0,29}(\.[A-Z]{1,3}){0,2}(=[XF])?$/;
/** A file's ending, or an underscore with no mark of an exchange or an index, as in MY_PRICES. */
const PATH_LIKE = /\.(CSV|TSV|TXT|XLS|ZIP|GZ|DAT|PRN|TAB|YML)$|^[^.^]*_[^.]*$/;

/** How brokers and other sites write tickers, and how the services do. The first match counts. */
const SPELLINGS: readonly (readonly [RegExp, string])[] = [
  [/^([A-Z]{1,5})[/. ]([ABC])$/, '$1-$2'],
  [/^(BTC|ETH|SOL|XRP)\/([A-Z]{3})$/, '$1-$2'],
  [/^([A-Z]{3})\/([A-Z]{3})$/, '$1$2=X'],
  [/^(?:\$|NASDAQ:|NYSE:|AMEX:)([A-Z]{1,5})$/, '$1'],
  [/^(\d{3})\.HK$/, '0$1.HK'],
  [/^0(\d{4})\.HK$/, '$1.HK'],
  [/^(0\d{3})$/, "$1.HK for Hong Kong, or another exchange's ending"],
  [/^(\d{4})$/, "$1.T for Tokyo, $1.HK for Hong Kong, or another exchange's ending"],
  [/^(\d{6})$/, "$1.SS for Shanghai, $1.SZ for Shenzhen, $1.KS for Seoul, or another exchange's ending"],
];

/** Only capitals count, so that a mistyped folder such as `prises` is never sent to a server. */
export function isTicker(text: string): boolean {
  return TICKER.test(text) && /[A-Z]/.test(text) && !PATH_LIKE.test(text);
}

/** How to write a ticker that is spelt in another well-known way: words that can follow "write". */
export function spellingOf(text: string): string | undefined {
  const match = SPELLINGS.find(([pattern]) => pattern.test(text));
  return match && text.replace(...match);
}

/** For text that can only be meant as a ticker, so any letter case will do. */
export function toTicker(text: string): string {
  const ticker = text.trim().toUpperCase();
  if (isTicker(ticker)) return ticker;
  const spelling = spellingOf(ticker);
  const cure = spelling ? `Write ${spelling}.` : 'Write one like AAPL, BRK-B, SAP.DE or ^GSPC.';
  throw new InputError(`"${text}" is not a ticker. ${cure}`);
}
