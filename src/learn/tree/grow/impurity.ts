/**
 * A node is summarised by its weight W and its `sums` s: the weight of each class, or the weighted total of the
 * targets. Its purity is Σ s² / W for Gini and squared error, and Σ s log₂ s - W log₂ W for entropy. A split lowers the
 * weighted impurity by purity(left) + purity(right) - purity(parent).
 */
export type Criterion = 'gini' | 'entropy' | 'squared-error';

/** What one of the sums adds to the total that `purityOfTerms` takes. */
export function term(sum: number, isEntropy: boolean): number {
  if (!isEntropy) return sum * sum;
  return sum > 0 ? sum * Math.log(sum) * Math.LOG2E : 0;
}

export function purityOfTerms(terms: number, weight: number, isEntropy: boolean): number {
  if (isEntropy) return terms - term(weight, true);
  return weight > 0 ? terms / weight : 0;
}

export function termsOf(sums: Float64Array, isEntropy: boolean): number {
  let terms = 0;
  for (let i = 0; i < sums.length; i++) terms += term(sums[i], isEntropy);
  return terms;
}

export function purity(sums: Float64Array, weight: number, isEntropy: boolean): number {
  return purityOfTerms(termsOf(sums, isEntropy), weight, isEntropy);
}
