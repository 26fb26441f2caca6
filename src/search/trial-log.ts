import { Random } from '../core/numeric/random.ts';
import { standardDeviation } from '../core/numeric/statistics.ts';
import { deflatedSharpe, overfittingChance } from '../metrics/overfitting.ts';
import { sharpeRatio, sharpeSample } from '../metrics/sharpe.ts';

/** What any trial leaves behind. */
export interface Trial {
  /** Out of sample, oldest first. */
  readonly returns: Float32Array;
}

export interface TrialLog {
  /**
   * What `work` gave for this candidate before, or else gives now. A candidate is plain data, and counts once however
   * many `stage`s it is tried in. A failure is not recorded. Where `runsUserCode`, the candidate does not say what will
   * come out: the work is always done, and each different outcome is a trial.
   */
  remember<Result extends Trial>(
    candidate: object,
    stage: string,
    work: () => Promise<Result>,
    runsUserCode?: boolean,
  ): Promise<Result>;
}

export const noLog: TrialLog = { remember: (_candidate, _stage, work) => work() };

const TRIALS_SAMPLED = 500;

export interface Overfitting {
  /** Of the winner in the search period. Above 0.95, its Sharpe ratio there is hard to put down to luck. */
  readonly deflatedSharpe: number;
  /** Near 0.5, choosing the best trial is no better than choosing any. */
  readonly probability: number;
}

/** A reservoir sample of a search's returns, so that memory stays flat. Add them in a fixed order. */
export class ReturnsSample {
  readonly #reservoir: Float32Array[] = [];
  readonly #random = new Random(1);
  #seen = 0;

  static of(trials: readonly Trial[]): ReturnsSample {
    const sample = new ReturnsSample();
    for (const { returns } of trials) sample.add(returns);
    return sample;
  }

  add(returns: Float32Array): void {
    const place = this.#seen < TRIALS_SAMPLED ? this.#seen : this.#random.below(this.#seen + 1);
    this.#seen++;
    if (place < TRIALS_SAMPLED) this.#reservoir[place] = returns;
  }

  probability(): number {
    return overfittingChance(this.#reservoir);
  }

  /** `trials` counts everything tried on the prices, in this search or before. */
  deflate(winner: Float32Array, trials: number): number {
    const ratios = this.#reservoir.map((returns) => sharpeRatio(returns) || 0);
    return deflatedSharpe(sharpeSample(Float64Array.from(winner)), trials, standardDeviation(ratios) ** 2);
  }
}
