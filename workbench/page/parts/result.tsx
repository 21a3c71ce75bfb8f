import type { ComponentChildren } from 'preact';
import type { Call } from '../../call.ts';
import type { Outcome } from '../../engine/engine.ts';
import type { Display } from '../../engine/pictures.ts';
import { type Job, useDisplay, useOutcome } from '../hooks.ts';
import { Picture } from './picture.tsx';
import { Downloads, Reproduce } from './reproduce.tsx';
import { Status } from './status.tsx';
import { ExcerptTable, SummaryText } from './summary.tsx';

/** The frame of every view: what it is for and its controls, beside its results. */
export function Layout({
  about,
  controls,
  children,
}: {
  about: string;
  controls: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <div class="view">
      <section class="controls" aria-label="Settings">
        <p class="about">{about}</p>
        {controls}
      </section>
      <div class="results">{children}</div>
    </div>
  );
}

interface CardProps {
  /** Names the result in the worker. */
  pane: string;
  title: string;
  job: Job<Outcome>;
  /** From `useDisplay`. */
  measure?: (element: HTMLElement | null) => void;
  /** The job that draws the picture, if that is another. */
  pictured?: Job<Pick<Outcome, 'svg'>>;
  /** Leaves out the first rows of the table. */
  compact?: boolean;
  /** Whether a job is about to start. */
  waiting?: boolean;
}

/** A job's result: its picture, summary, first rows, downloads and code. */
export function ResultCard({
  pane,
  title,
  job,
  pictured = job,
  measure,
  compact,
  waiting = false,
}: CardProps) {
  const { value } = job;
  return (
    <section class="card" aria-label={title} aria-busy={job.running || pictured.running || waiting}>
      <div class="card-head">
        <h2>{title}</h2>
        {job.error === undefined && <Status job={job} />}
        {value && <Downloads pane={pane} outcome={value} stale={job.stale || waiting} />}
      </div>
      {job.error !== undefined && <Status job={job} />}
      <div ref={measure} data-faded={pictured.faded}>
        {job.error === undefined && <Picture label={title} svg={pictured.value?.svg} />}
      </div>
      {value && (
        <div class="card-body" data-faded={job.faded}>
          <SummaryText {...value} />
          {!compact && <ExcerptTable title="Table" excerpt={value.excerpt} />}
          <h3>Reproduce it</h3>
          <Reproduce outcome={value} />
        </div>
      )}
    </section>
  );
}

interface ResultProps extends Omit<CardProps, 'job'> {
  call: Call | undefined;
  /** Changes to how the figure is drawn, or `false` for none. */
  drawn?: Partial<Display> | false;
}

/** Runs a call and shows its result. */
export function Result({ call, drawn, waiting, ...card }: ResultProps) {
  const { ref, display } = useDisplay();
  const job = useOutcome(
    card.pane,
    display && call,
    drawn === false ? undefined : display && { ...display, ...drawn },
  );
  return <ResultCard {...card} job={job} measure={ref} waiting={waiting || !display} />;
}
