/** Waits until the events that have come, such as Ctrl-C or a worker's message, have been handled. */
export const nextTurn = () => new Promise((resolve) => setImmediate(resolve));
