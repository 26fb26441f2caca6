// The loss of one forecast of a variance or a quantile. Lower is better.

/** ratio − log(ratio) − 1, where ratio = realised / forecast variance (Patton 2011). Too low a forecast costs most. */
export function qlikeOf(realised: number, forecast: number): number {
  const ratio = realised / forecast;
  return ratio - Math.log(ratio) - 1;
}

/** max(level × error, (level − 1) × error), where error = outcome − quantile. The true quantile minimises its mean. */
export function pinballOf(outcome: number, quantile: number, level: number): number {
  const error = outcome - quantile;
  return Math.max(level * error, (level - 1) * error);
}

/** Both ends count as inside. */
export const isCovered = (outcome: number, low: number, high: number) => outcome >= low && outcome <= high;
