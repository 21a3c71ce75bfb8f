import type { Progress } from '../../core/plan.ts';

/** A job shorter than this many milliseconds shows nothing. */
const QUIET = 400;
const REDRAW = 100;
const BAR = 20;

/** One line on a terminal that shows how far a job's stage has come, and how long it should yet take. */
export function progressLine(terminal: { write(text: string): unknown; columns?: number }, now = Date.now) {
  const begun = now();
  let current: Progress | undefined;
  let stageBegun = begun;
  let [reported, drawn] = [begun, 0];

  function draw(): void {
    if (!current || now() - begun < QUIET || now() - drawn < REDRAW) return;
    const { stage, fraction } = current;
    const bar = '█'.repeat(Math.round(fraction * BAR)).padEnd(BAR, '░');
    const left = (reported - stageBegun) / fraction - (now() - stageBegun);
    const time = fraction > 0 && left >= 0 ? `about ${duration(left)} left` : duration(now() - stageBegun);
    const line = `${stage} ${bar} ${Math.floor(100 * fraction)}%, ${time}`;
    terminal.write(`\r${line.slice(0, (terminal.columns || 80) - 1)}\x1b[K`);
    drawn = now();
  }

  // While workers are busy, this thread is free to count down between their reports.
  const timer = setInterval(draw, 5 * REDRAW).unref();
  return {
    update(progress: Progress): void {
      if (progress.stage !== current?.stage || progress.fraction < current.fraction) stageBegun = now();
      current = progress;
      reported = now();
      draw();
    },
    clear(): void {
      clearInterval(timer);
      if (drawn) terminal.write('\r\x1b[K');
    },
  };
}

function duration(milliseconds: number): string {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  return seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}
