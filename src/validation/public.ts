export {
  type CrossValidation,
  type CrossValidationOptions,
  crossValidate,
  type FoldResult,
} from './cross-validate.ts';
export type { DatedRows, DateLike } from './dated-rows.ts';
export type { ValidationScores } from './scores.ts';
export {
  combinatorialKFold,
  holdout,
  kFold,
  purgedKFold,
  type Split,
  type SplitOptions,
  type Splitter,
  shuffleSplit,
  walkForward,
} from './table-splits.ts';
