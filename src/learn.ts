// The `treecast/learn` entry: learners, and the means to test them on a dated table.

export * from './learn/public.ts';
export * from './validation/public.ts';
