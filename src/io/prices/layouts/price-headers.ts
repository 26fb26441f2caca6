import { dateHeaders, HeaderNames, names, symbolHeaders } from '../../tables/headers.ts';
import type { Cell } from '../../tables/sheet.ts';
import type { Field } from './layout.ts';

/** Where a file has two names of one field, the earlier wins: `Close` over `Last`, `<TICKVOL>` over `<VOL>`. */
export const priceHeaders = new HeaderNames<Field>({
  date: [
    ...dateHeaders,
    ...names(`
    dtyyyymmdd, mthcaldt, caldt, start time, start timestamp, time open, time period start, period start, bar start, begin, mts, utc,
    index, index level 0, unnamed 0`),
  ],
  // CRSP gives a ticker to one company after another, and its users go by the permanent number.
  symbol: ['permno', 'lpermno', ...symbolHeaders, 'level 1', 'index level 1'],
  id: names(
    'permaticker, security id, sid, perm id, composite figi, figi, conid, gvkey, asset id, stock id, company id',
  ),
  code: names('cusip, ncusip, sedol, isin code, isin number, isin no, wkn'),
  series: names('series, scty srs, ch series'),
  open: names(`
    open, open price, opening price, price open, opening, open prc, px open, opn pric, ch opening price, open index value,
    dly open, prcod, mid open, open mid, mid o, bid open, open bid, bid o,
    pembukaan, buka, mở cửa, giá mở cửa, ราคาเปิด, öppen, öppning, avaus, سعر الفتح,
    eröffnung, eroeffnung, eröffn, eröffnungskurs, erster, erster kurs, start, öffnen, ouverture, ouv, ouvert, premier,
    apertura, abrir, abertura, otwarcie, kurs otwarcia, 开盘, 开盘价, 今开, 開盤, 開盤價, 開市, 始値, 시가, откр, açılış`),
  high: names(`
    high, high price, price high, day high, highest, px high, hgh pric, ch trade high price, high index value, high 1,
    dly high, prchd, ask hi, mid high, high mid, mid h, bid high, high bid, bid h,
    tertinggi, tinggi, cao, cao nhất, สูงสุด, hoog, hoogste, högst, ylin, عالي,
    hoch, tageshoch, höchst, höchstkurs, haut, plus haut, élevé, máximo, máxima, alto, max, maksimum, maks, najwyższy, kurs max,
    kurs maksymalny, massimo, 最高, 最高价, 最高價, 高, 高値, 고가, макс, yüksek`),
  low: names(`
    low, low price, price low, day low, lowest, px low, lw pric, ch trade low price, low index value, low 1,
    dly low, prcld, bid lo, mid low, low mid, mid l, bid low, low bid, bid l,
    terendah, rendah, thấp, thấp nhất, ต่ำสุด, laag, laagste, lägst, alin, منخفض,
    tief, tagestief, tiefst, tiefstkurs, bas, plus bas, faible, mínimo, mínima, baixo, min, minimum, najniższy, kurs min,
    kurs minimalny, 最低, 最低价, 最低價, 低, 安値, 저가, мин, düşük`),
  close: names(`
    close, close price, closing price, price close, closing, close/last, cls pric, ch closing price, closing index value,
    close close price adjusted for splits, schluss, schlusskurs, börsenschluss, clôture, cours de clôture, fermeture,
    clot, cierre, precio de cierre, cerrar, fechamento, fecho, zamknięcie, kurs zamknięcia, chiusura, 收盘, 收盘价, 收盤,
    收盤價, 收市, 終値, 종가, dly close, prccd, prccm, dly prc, mth prc, penutupan, tutup, đóng cửa, giá đóng cửa, ราคาปิด, slot, slotkoers,
    settle, px last, trdprc 1, last, last price, latest, zuletzt, letzter, dernier, último, ostatnio, terakhir, lần cuối, ล่าสุด,
    laatste, senaste, viimeisin, اخر سعر, prc,
    price, kurs, cours, precio, preço, cotação, cena, цена, şimdi, index value, market price,
    mid close, close mid, mid c, bid close, close bid, bid c,
    nav, nav per share, net asset value, 单位净值`),
  adjClose: names(`
    adj close, adjusted close, close adj, close adjusted, adjusted, price adjusted, adj close price, adjusted close price,
    adj close adjusted close price adjusted for splits and dividend and/or capital gain distributions, adjustment close,
    adj schluss, adj schlusskurs, bereinigter schlusskurs, berichtigter kurs, clôture ajustée, cours de clôture ajusté,
    cierre ajustado, cierre ajus, fechamento ajustado, 复权收盘价, 經調整收市價`),
  volume: names(`
    volume, tick vol, tick volume, vol, shares traded, total traded quantity, tottrdqty, ttl trd qnty, ttl tradg vol,
    ch tot traded qty, total trade quantity, no of shares, number of shares, px volume, acvol uns, total volume,
    no of shrs, volume from, real volume, dly vol, cshtrd, stücke, stuecke, stück, umsatz in stück,
    volumen, wolumen, wol, 成交量, 交易量, 总手, 成交股數, 出来高, 거래량, объём, hac, volume traded, mth vol, cshtrm, khối lượng, ปริมาณ, volym, الحجم`),
  split: names('stock splits, splits, split, split factor, split coefficient, split ratio'),
  dividend: names('dividends, dividend, div cash, dividend amount, ex-dividend'),
  adjFactor: names(`
    adj factor, adjustment factor, adjust factor, adjusted factor, price adjustment factor, price factor, cum adj factor,
    cumulative adjustment factor, cumulative price factor, cumulative factor, cum factor, accum adj factor, s dq adjfactor,
    hfq factor, qfq factor, back adjust factor, fore adjust factor, cfacpr, dly cum fac pr, mth cum fac pr, ajexdi, ajexm,
    复权因子, 后复权因子, 前复权因子, 調整係数`),
  dividendFactor: names('trfd, trfm, total return factor, dividend factor'),
  factor: ['factor'],
  totalReturn: names('ret, dly ret, mth ret'),
  currency: names('currency, ccy, curcdd, währung, devise, moneda, moeda, waluta'),
});

export const namesDate = (cell: Cell): boolean => priceHeaders.match(cell)?.field === 'date';

/** Beside a column of dates, these hold the time of day. */
export const clockHeaders = new HeaderNames({
  time: names('time, uhrzeit, zeit, heure, hora, czas, godzina, 时间, minute, timestamp'),
});

/** As market data services abbreviate them. They count only all together, as each is also a ticker. */
export const letterHeaders: ReadonlyMap<string, string> = new Map(
  Object.entries({ t: 'time', o: 'open', h: 'high', l: 'low', c: 'close', v: 'volume' }),
);

const FIELD = 'adj[._ ]?close|adjusted|open|high|low|close|volume';
const JOINED = [
  new RegExp(`^\\('(?<field>${FIELD}|date|datetime)', '(?<symbol>.*)'\\)$`, 'i'),
  new RegExp(`^\\('(?<symbol>.*)', '(?<field>${FIELD})'\\)$`, 'i'),
  new RegExp(`^(?<symbol>\\S+?)(?:[._ :]| - )(?<field>${FIELD})$`, 'i'),
  new RegExp(`^(?<field>${FIELD})[._ :](?<symbol>\\S+)$`, 'i'),
];
const NOT_A_SYMBOL = /^(pre|prev|previous|prior|adj|52w|bid|ask|time|date|change|chg|%)\.?$/i;

/** A header that holds both a symbol and a field: `AAPL.Close`, `Close_AAPL` or `('Close', 'AAPL')`. */
export function splitHeader(text: string): { symbol: string; field: string } | undefined {
  if (text.length > 80 || priceHeaders.match(text)) return undefined;
  const { symbol, field } = JOINED.map((pattern) => pattern.exec(text)?.groups).find(Boolean) ?? {};
  return field && !NOT_A_SYMBOL.test(symbol) ? { symbol, field } : undefined;
}
