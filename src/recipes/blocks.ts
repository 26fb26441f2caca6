import type { Column, Format } from '../report/document.ts';

export const columnsOf = (format: Format, ...titles: string[]): Column[] => titles.map((title) => ({ title, format }));

/** Rounded to what a chart can show, which keeps the report small. */
export const charted = (values: ArrayLike<number>): number[] =>
  Array.from(values, (value) => Number(value.toPrecision(5)));

export const textColumns = (...titles: string[]): Column[] => titles.map((title) => ({ title }));
