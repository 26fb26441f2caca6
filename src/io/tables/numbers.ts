import { type Cell, cellText, type DecimalMark } from './sheet.ts';

const MAX_LENGTH = 64;

const MISSING = /^(|[-–—.?]+|null|nan|nat|none|nil|n\.?\/?[ad]\.?|n\/d|b\/d|<na>|#.*[!?]|#n\/a.*|#nv|\\n)$/i;
const CURRENCY = /[A-Z]{0,2}\p{Sc}|\b(?:[A-Z]{3}|GBp|ZAc)(?![A-Za-z])|(?<=\d)[A-Z]{3}$|\b(?:Rs|kr)\.?|zł|元|円/u;
const MAGNITUDES: Readonly<Record<string, number>> = {
  '': 0,
  '%': -2,
  k: 3,
  tsd: 3,
  tys: 3,
  万: 4,
  m: 6,
  mn: 6,
  mio: 6,
  mln: 6,
  亿: 8,
  b: 9,
  bn: 9,
  md: 9,
  mrd: 9,
  mld: 9,
  t: 12,
};

// Groups of two are India's lakhs and crores.
const grammar = (group: string, mark: string) =>
  new RegExp(
    `^([+-]?) ?([1-9]\\d{0,2}(?:[${group} ']\\d{3})+|[1-9]\\d?(?:${group}\\d\\d)+${group}\\d{3}|\\d*)` +
      `(?:${mark}(\\d*))?(?:e([+-]?\\d{1,3}))? ?(?:([a-z]{1,3}|[%万亿])\\.?)?$`,
  );
const BARE = { point: /^-?\d+(\.\d+)?$/, comma: /^-?\d+(,\d+)?$/ };
const GRAMMARS = { point: grammar(',', '\\.'), comma: grammar('\\.', ',') };

export function isMissing(cell: Cell): boolean {
  const text = cellText(cell);
  return text.length <= MAX_LENGTH && MISSING.test(text);
}

/** The sign or code of a currency in a cell such as `$12.50` or `(EUR)`. Otherwise ''. */
export const currencyIn = (cell: Cell): string =>
  CURRENCY.exec(cellText(cell).slice(0, MAX_LENGTH).normalize('NFKC'))?.[0].replace('.', '') ?? '';

/** Signs, thousands marks, currencies, exponents and magnitudes such as 1.5M. */
function readDressed(text: string, decimal: DecimalMark): number {
  const bare = text
    .normalize('NFKC')
    .trim()
    .replace(/^="(.*)"$|^"(.*)"$|^'/, '$1$2')
    .replace(/^\((.*)\)$/, '-$1')
    .replace(CURRENCY, '')
    .replace(/\s+/g, ' ')
    .replace('−', '-')
    .replaceAll('’', "'");
  const [, sign, whole, fraction = '', exponent = 0, suffix = ''] =
    GRAMMARS[decimal].exec(bare.trim().toLowerCase()) ?? [];
  if (!whole && !fraction) return NaN;
  return Number(`${sign}${whole.replace(/\D/g, '')}.${fraction}e${Number(exponent) + MAGNITUDES[suffix]}`);
}

/** NaN for anything that is not a finite number in that style. */
export function parseNumber(cell: Cell, decimal: DecimalMark): number {
  let value = typeof cell === 'number' ? cell : NaN;
  if (typeof cell === 'string' && cell !== '' && cell.length <= MAX_LENGTH) {
    value = BARE[decimal].test(cell) ? Number(cell.replace(',', '.')) : readDressed(cell, decimal);
  }
  return Number.isFinite(value) ? value : NaN;
}

export const isNumberLike = (cell: Cell): boolean =>
  !Number.isNaN(parseNumber(cell, 'point')) || !Number.isNaN(parseNumber(cell, 'comma'));
