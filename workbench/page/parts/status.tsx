import type { Job } from '../hooks.ts';
import { Message } from './message.tsx';

/** A job's progress with a way to cancel it, or else why it has no result. */
export function Status({ job, doing = 'Working' }: { job: Job<unknown>; doing?: string }) {
  const { running, progress, error } = job;
  if (error !== undefined) return <Message kind="error" text={error} />;
  if (!job.slow && !job.cancelled) return null;
  // One button serves both, so that the keyboard's focus stays on it.
  return (
    <div class="status">
      <span role="status">{running ? `${progress?.stage ?? doing}…` : 'Cancelled.'}</span>
      {running && (
        <progress aria-label="Progress" {...(progress?.fraction ? { value: progress.fraction } : {})} />
      )}
      <button type="button" onClick={running ? job.cancel : job.retry}>
        {running ? 'Cancel' : 'Run again'}
      </button>
    </div>
  );
}
