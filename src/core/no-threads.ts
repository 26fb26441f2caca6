/** What `#threads` is outside Node. In Node, package.json makes it `runtime/threads.ts`. */
export function threadExecutor(_threads?: number, _signal?: AbortSignal): undefined {}
