import { type Command, InvalidArgumentError, Option } from 'commander';
import { threadsOption } from '../arguments.ts';

const MAX_PORT = 65_535;

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_PORT) return Number(text);
  throw new InvalidArgumentError(`Give a whole number up to ${MAX_PORT}.`);
}

export function addServeCommands(program: Command): void {
  program
    .command('serve')
    .description('start the web app, on this machine alone')
    .option('--port <number>', 'the port to listen on; 0 takes any free one (default: 8733)', portNumber)
    .option('--workspace <folder>', 'the folder of runs, and the only one that the app uses (default: runs)')
    .action(async (options: { port?: number; workspace?: string }) => {
      const { serve } = await import('../../server/serve.ts');
      const { url, workspace, close } = await serve(options);
      process.once('SIGINT', close).once('SIGTERM', close);
      console.log(`Open ${url} in your browser.`);
      console.error(`Runs are kept in ${workspace}. Press Ctrl-C to stop.`);
    });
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
