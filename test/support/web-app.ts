import { once } from 'node:events';
import { treecast } from './cli.ts';

/** Starts `treecast serve` on a free port.  */
export async function startWebApp(workspace, env = {}) {
  const running = treecast(['serve', '--port', '0', '--workspace', workspace], {
    env: { TREECAST_CACHE: '', ...env },
  });
  const [line] = await once(running.child.stdout, 'data');
  const stop = () => {
    running.child.kill('SIGINT');
    return running;
  };
  return { url: /http\S+/.exec(line)[0], pid: running.child.pid, stop };
}
