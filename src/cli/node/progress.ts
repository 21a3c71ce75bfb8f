import type { Progress } from '../../core/plan.ts';

/** In milliseconds: how long a job runs before anything is shown, and then between one showing and the next. */
const TERMINAL = { quiet: 400, every: 100 };
const LOG = { quiet: 30_000, every: 30_000 };
const BAR = 20;

interface Stream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/**
 * Shows how far a job's stage has come, and how long it should yet take. A terminal gets one line that is
 * redrawn, and a log a new line now and then.
 */
export function progressLine(stream: Stream, now = Date.now) {
  const { quiet, every } = stream.isTTY ? TERMINAL : LOG;
  const begun = now();
  let current: Progress | undefined;
  let [stageBegun, reported, drawn] = [begun, begun, -Infinity];
  let visible = false;

  function draw(): void {
    if (!current || now() - begun < quiet || now() - drawn < every) return;
    const { stage, fraction } = current;
    const bar = '█'.repeat(Math.round(fraction * BAR)).padEnd(BAR, '░');
    const left = (reported - stageBegun) / fraction - (now() - stageBegun);
    const time = fraction > 0 && left >= 0 ? `about ${duration(left)} left` : duration(now() - stageBegun);
    const state = `${Math.floor(100 * fraction)}%, ${time}`;
    visible = Boolean(stream.isTTY);
    stream.write(
      visible
        ? `\r${`${stage} ${bar} ${state}`.slice(0, (stream.columns || 80) - 1)}\x1b[K`
        : `${stage}: ${state}\n`,
    );
    drawn = now();
  }

  // While workers are busy, this thread is free to count down between their reports.
  setInterval(draw, 5 * every).unref();
  return {
    update(progress: Progress): void {
      if (progress.stage !== current?.stage || progress.fraction < current.fraction) stageBegun = now();
      current = progress;
      reported = now();
      draw();
    },
    /** Erases the line until the next update, so that other text can be written. */
    clear(): void {
      if (visible) stream.write('\r\x1b[K');
      [current, visible] = [undefined, false];
    },
  };
}

let shared: ReturnType<typeof progressLine> | undefined;

/** Shows progress on standard error. */
export function showProgress(progress: Progress): void {
  shared ??= progressLine(process.stderr);
  shared.update(progress);
}

export const clearProgress = () => shared?.clear();

function duration(milliseconds: number): string {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  return seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}
