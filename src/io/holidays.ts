// The weekdays on which exchanges are shut. Public holidays are not an exchange's, so each row says how they differ.

import type { Exchange } from '../market/exchanges.ts';

interface Calendar {
  /** A country, or a country and state, whose public and bank holidays the exchange keeps. */
  readonly region?: string;
  /** Further holidays, as rules of the date-holidays package. */
  readonly rules?: readonly string[];
}

const GOOD_FRIDAY = 'easter -2';
const EVES = ['12-24', '12-31'];
const EURONEXT = ['01-01', GOOD_FRIDAY, 'easter 1', '05-01', '12-25', '12-26'];
const XETRA = [...EURONEXT, ...EVES];
const ASCENSION = 'easter 39';
const MIDSUMMER_EVE = 'friday after 06-19';

const onNearestWeekday = (date: string) => `${date} and if sunday then next monday if saturday then previous friday`;
const onNextMonday = (date: string) => `${date} and if saturday,sunday then next monday`;
const CHRISTMAS_IN_LIEU = [
  '12-25 and if saturday then next monday if sunday then next tuesday',
  '12-26 and if saturday then next monday if sunday then next tuesday',
];

/** By time zone. An exchange is absent if its holidays are announced year by year, as India's and China's are. */
const CALENDARS: Readonly<Record<string, Calendar>> = {
  'America/New_York': {
    rules: [
      '01-01 and if sunday then next monday',
      '3rd monday in January since 1998',
      '3rd monday in February',
      GOOD_FRIDAY,
      'monday before 06-01',
      `${onNearestWeekday('06-19')} since 2022`,
      onNearestWeekday('07-04'),
      '1st monday in September',
      '4th thursday in November',
      onNearestWeekday('12-25'),
    ],
  },
  'America/Toronto': {
    rules: [
      onNextMonday('01-01'),
      '3rd monday in February since 2008',
      GOOD_FRIDAY,
      'monday before 05-25',
      onNextMonday('07-01'),
      '1st monday in August',
      '1st monday in September',
      '2nd monday in October',
      ...CHRISTMAS_IN_LIEU,
    ],
  },
  'America/Mexico_City': { region: 'MX' },
  'America/Sao_Paulo': { region: 'BR', rules: EVES },
  'Europe/London': { region: 'GB ENG' },
  'Europe/Berlin': { rules: XETRA },
  'Europe/Vienna': { rules: [...XETRA, '10-26'] },
  'Europe/Rome': { rules: [...XETRA, '08-15'] },
  'Europe/Zurich': { rules: [...XETRA, '01-02', ASCENSION, 'easter 50', '08-01'] },
  'Europe/Stockholm': { rules: [...XETRA, '01-06', ASCENSION, '06-06', MIDSUMMER_EVE] },
  'Europe/Helsinki': { rules: [...XETRA, '01-06', ASCENSION, '12-06', MIDSUMMER_EVE] },
  'Europe/Oslo': { region: 'NO', rules: EVES },
  'Europe/Copenhagen': { region: 'DK', rules: [...EVES, 'easter 40', '06-05'] },
  'Europe/Warsaw': { region: 'PL', rules: [...EVES, GOOD_FRIDAY] },
  'Europe/Paris': { rules: EURONEXT },
  'Europe/Amsterdam': { rules: EURONEXT },
  'Europe/Brussels': { rules: EURONEXT },
  'Europe/Lisbon': { rules: EURONEXT },
  'Europe/Madrid': { rules: EURONEXT },
  'Europe/Dublin': { rules: [...EURONEXT, onNextMonday('01-01'), '1st monday in May', ...CHRISTMAS_IN_LIEU] },
  'Africa/Johannesburg': { region: 'ZA' },
  'Asia/Tokyo': { region: 'JP' },
  'Asia/Hong_Kong': { region: 'HK' },
  'Australia/Sydney': {
    rules: [
      ...['01-01', '01-26'].map(onNextMonday),
      GOOD_FRIDAY,
      'easter 1',
      '04-25',
      '2nd monday in June',
      ...CHRISTMAS_IN_LIEU,
    ],
  },
  'Pacific/Auckland': { region: 'NZ' },
};

/** Whether a date, at midnight, is a holiday. */
export type HolidayTest = (date: number) => boolean;

/** An exchange's regular holidays, if they are known. */
export async function holidaysOf({ timeZone }: Pick<Exchange, 'timeZone'>): Promise<HolidayTest | undefined> {
  if (!Object.hasOwn(CALENDARS, timeZone)) return undefined;
  const { region, rules = [] } = CALENDARS[timeZone];
  const [country, state] = region?.split(' ') ?? [];
  // It holds every country's holidays, and is slow to load.
  const { default: Holidays } = await import('date-holidays');
  const holidays = new Holidays({ country, state });
  for (const rule of rules) holidays.setHoliday(rule, { name: rule, type: 'public' });
  // A half day starts at some hour past midnight, and has a bar.
  const datesIn = (year: number) =>
    holidays
      .getHolidays(year)
      .filter(({ type, date }) => (type === 'public' || type === 'bank') && date.includes(' 00:00'))
      .map(({ date }) => Date.parse(date.slice(0, 10)));
  const byYear = new Map<number, number[]>();
  return (date) => {
    const year = new Date(date).getUTCFullYear();
    const dates = byYear.get(year) ?? datesIn(year);
    byYear.set(year, dates);
    return dates.includes(date);
  };
}
