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
