import { constants } from 'node:os';

const chores = new Set<() => void>();

/**
 * Runs a chore when the process ends, even by a signal. A handled signal waits for any computation under
 * way, so the handlers are installed only once there is something to clear away.
 */
export function onLeaving(chore: () => void): void {
  if (chores.size === 0) {
    process.on('exit', () => {
      for (const each of chores) each();
    });
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.on(signal, () => process.exit(128 + constants.signals[signal]));
    }
  }
  chores.add(chore);
}
