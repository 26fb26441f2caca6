// Loaded into every thread. THREAD_FAULT strikes once, in whichever thread first replies to a task. With
// OTHERS_HANG, every other task then runs for ever.
const threads = require('node:worker_threads');

const { THREAD_FAULT, OTHERS_HANG } = process.env;

const faults = {
  exit: () => process.exit(7),
  heap() {
    // Small objects: where large arrays fill a thread's heap, Node 24 aborts the process before any code can hear of it.
    for (let hoard = null; ; ) hoard = { hoard };
  },
  signal: () => process.kill(process.pid, 'SIGINT'),
  badInput: (reply) => Object.assign(reply, { result: { badInput: 'This fold is bad.' } }),
};

if (threads.isMainThread) {
  threads.setEnvironmentData('replies', new Int32Array(new SharedArrayBuffer(4)));
  threads.Worker = class extends threads.Worker {
    constructor(file, options) {
      super(file, { ...options, resourceLimits: { maxOldGenerationSizeMb: 64 } });
    }
  };
} else {
  if (THREAD_FAULT === 'start') throw new Error('no thread can start');
  const { postMessage } = MessagePort.prototype;
  MessagePort.prototype.postMessage = function (message, ...rest) {
    if (message?.result) {
      const replies = threads.getEnvironmentData('replies');
      const isFirst = Atomics.add(replies, 0, 1) === 0;
      if (isFirst) faults[THREAD_FAULT](message);
      else if (OTHERS_HANG) for (;;) Atomics.wait(replies, 0, replies[0]);
    }
    postMessage.call(this, message, ...rest);
  };
}
