import * as z from 'zod';
import type { Unit } from './read-number.ts';

const measuredIn = (unit: Unit) => () => z.number().meta({ unit });

// An option's unit reaches forms and flags through its JSON Schema.
export const fraction = measuredIn('fraction');
export const proportion = measuredIn('proportion');
export const basisPoints = measuredIn('basis-points');
export const money = measuredIn('money');
export const shareCount = measuredIn('shares');
