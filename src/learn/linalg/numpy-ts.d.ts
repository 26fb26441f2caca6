// The package's own declarations leave the extensions out of their imports, so they do not resolve under NodeNext.
declare module 'numpy-ts/core' {
  interface NDArray {
    readonly data: Float32Array | Float64Array;
    dispose(): void;
  }
  export function empty(shape: number[], type: 'float32' | 'float64'): NDArray;
  export function matmul(left: NDArray, right: NDArray): NDArray;
  export const wasmConfig: { useRelaxedSimd: 'auto' | boolean };
}
