import { type Command, Option } from 'commander';
import { threadsOption } from '../arguments.ts';

export function addWorkerCommands(program: Command): void {
  program
    .command('worker')
    .description("lend this machine's cores to commands that are run with --queue")
    .addOption(
      new Option('--queue <url>', 'the Redis or Valkey server, as redis://host')
        .env('TREECAST_QUEUE')
        .makeOptionMandatory(),
    )
    .addOption(threadsOption())
    .action(async ({ queue, threads }: { queue: string; threads?: number }) => {
      const { serveQueue } = await import('../../runtime/queue/worker.ts');
      const interruption = new AbortController();
      const stop = () => interruption.abort();
      process.once('SIGINT', stop).once('SIGTERM', stop);
      await serveQueue(queue, { threads, signal: interruption.signal, log: console.error });
    });
}
