/** Adam (Kingma and Ba, 2015) with its usual constants. Returns the function that takes one step, in place. */
export function adam(parameters: Float64Array, learningRate: number): (gradient: Float64Array, scale: number) => void {
  const means = new Float64Array(parameters.length);
  const squares = new Float64Array(parameters.length);
  let steps = 0;
  return (gradient, scale) => {
    steps++;
    const rate = (learningRate * Math.sqrt(1 - 0.999 ** steps)) / (1 - 0.9 ** steps);
    for (let i = 0; i < parameters.length; i++) {
      const slope = gradient[i] * scale;
      means[i] = 0.9 * means[i] + 0.1 * slope;
      squares[i] = 0.999 * squares[i] + 0.001 * slope * slope;
      parameters[i] -= (rate * means[i]) / (Math.sqrt(squares[i]) + 1e-8);
    }
  };
}
