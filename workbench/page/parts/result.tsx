import type { ComponentChildren } from 'preact';
import type { Call } from '../../call.ts';
import type { Outcome } from '../../engine/engine.ts';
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
  pictured?: Job<Outcome>;
  /** Leaves out the first rows of the table. */
  compact?: boolean;
  children?: ComponentChildren;
}

/** A job's result: its picture, summary, first rows, downloads and code. */
export function ResultCard({ pane, title, job, pictured = job, measure, compact, children }: CardProps) {
  const { value } = job;
  return (
    <section class="card" aria-label={title} aria-busy={job.running || pictured.running}>
      <div class="card-head">
        <h2>{title}</h2>
        {job.error === undefined && <Status job={job} />}
        {value && <Downloads pane={pane} outcome={value} stale={job.stale} />}
      </div>
      {job.error !== undefined && <Status job={job} />}
      <div ref={measure} data-stale={pictured.stale}>
        {job.error === undefined && <Picture label={title} svg={pictured.value?.svg} />}
      </div>
      {children}
      {value && (
        <div class="card-body" data-stale={job.stale}>
          <SummaryText {...value} />
          {!compact && <ExcerptTable title="Table" excerpt={value.excerpt} />}
          <h3>Reproduce it</h3>
          <Reproduce outcome={value} />
        </div>
      )}
    </section>
  );
}

/** Runs a call and shows its result. */
export function Result({
  call,
  undrawn,
  ...card
}: Omit<CardProps, 'job'> & { call: Call | undefined; undrawn?: boolean }) {
  const { ref, display } = useDisplay();
  const job = useOutcome(card.pane, display && call, undrawn ? undefined : display);
  return <ResultCard {...card} job={job} measure={ref} />;
}
