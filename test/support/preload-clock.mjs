// Moves this process's clock by the milliseconds in the file CLOCK_FILE, which a test may change at any time.
import { readFileSync } from 'node:fs';

const realNow = Date.now;
const now = () => realNow() + Number(readFileSync(process.env.CLOCK_FILE, 'utf8'));

globalThis.Date = new Proxy(Date, {
  construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
  get: (target, name) => (name === 'now' ? now : target[name]),
});
