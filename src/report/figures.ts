import { percent, price, signedPercent, significant, threePlaces, twoPlaces, whole } from '../core/format.ts';
import type { Cell, Estimate, Figure, Format } from './document.ts';

const FORMATS: Readonly<Record<Format, (value: Figure) => string>> = {
  whole,
  twoPlaces,
  threePlaces,
  significant,
  price,
  percent,
  signedPercent,
  money: whole,
};

export const exists = (value: unknown): value is number => Number.isFinite(value);
export const formatted = (value: Figure, format: Format = 'significant') => FORMATS[format](value);
export const isEstimate = (cell: Cell): cell is Estimate =>
  typeof cell === 'object' && cell !== null && 'estimate' in cell;

/** What a cell is sorted and searched by. */
export function plainValue(cell: Cell): string | Figure {
  if (typeof cell !== 'object' || cell === null) return cell;
  return isEstimate(cell) ? cell.estimate : cell.value;
}

/** A gain in green and a loss in red. */
export function gainOrLoss(value: Figure, format: Format = 'signedPercent'): Cell {
  if (!value) return { value, format };
  return { value, format, tone: value > 0 ? 'good' : 'bad' };
}
