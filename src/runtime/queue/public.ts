export { type QueueExecutor, type QueueOptions, queueExecutor } from './executor.ts';
