import type { ComponentChildren } from 'preact';
import { type Call, productsOf } from '../../call.ts';
import type { Display } from '../../engine/pictures.ts';
import { type Fit, useDisplay, useJob } from '../hooks.ts';
import { Picture } from './picture.tsx';
import { Downloads, Reproduce } from './reproduce.tsx';
import { Status } from './status.tsx';
import { ExcerptTable, SummaryText } from './summary.tsx';

interface LayoutProps {
  about: string;
  controls: ComponentChildren;
  children: ComponentChildren;
}

/** The frame of every view: what it is for and its controls, beside its results. */
export function Layout({ about, controls, children }: LayoutProps) {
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

interface ResultProps {
  title: string;
  fit: Fit;
  /** The call to draw without waiting for the fit, as a slider needs. */
  preview?: Call;
  /** Changes to how the figure is drawn. */
  drawn?: Partial<Display>;
  /** Leaves out the first rows of the table. */
  compact?: boolean;
  /** Puts the summary above the picture. */
  textFirst?: boolean;
  /** What it says while there is no call. */
  empty?: string;
  children?: ComponentChildren;
}

/** A fit's picture, summary, first rows, downloads and code. Those of earlier settings stay only while it runs. */
export function Result({ title, fit, preview, drawn, compact, textFirst, empty, children }: ResultProps) {
  const { pane, call, error } = fit;
  const { ref, display: measured } = useDisplay();
  const display = measured && { ...measured, ...drawn };
  const isLive = call !== undefined && !fit.cancelled && error === undefined;
  const source = isLive ? (preview ?? fit.current?.call) : undefined;
  const isDrawn = source && display && productsOf(source).includes('plot');
  const picture = useJob(isDrawn ? JSON.stringify([source, display]) : undefined, (engine) =>
    engine.draw(pane, source as Call, display as Display),
  );
  const outcome = isLive ? fit.value : undefined;
  const pictured = preview?.part ? preview : undefined;
  const hasPicture = isLive && productsOf(pictured ?? call).includes('plot') && (outcome || preview);
  const isBusy = isLive && (fit.running || fit.held || picture.running || !display);
  return (
    <section class="card" aria-label={title} aria-busy={isBusy}>
      <div class="card-head">
        <h2>
          {title} {outcome && fit.faded && <span class="badge">Earlier settings</span>}
        </h2>
        {error === undefined && <Status job={fit} />}
        {outcome && (
          <Downloads
            fit={fit}
            products={[...outcome.products, ...(pictured ? ['plot' as const] : [])]}
            pictured={pictured}
          />
        )}
      </div>
      {error !== undefined && <Status job={fit} />}
      {isLive && picture.error !== undefined && <Status job={picture} />}
      {!call && <p class="message faint">{empty ?? 'Tick at least one column.'}</p>}
      {isLive && children}
      {outcome && textFirst && (
        <div class="card-body" data-faded={fit.faded}>
          <SummaryText {...outcome} />
        </div>
      )}
      <div ref={ref} data-faded={picture.faded} aria-busy={picture.running}>
        <Picture label={title} svg={hasPicture ? picture.value : undefined} />
      </div>
      {outcome && (
        <div class="card-body" data-faded={fit.faded}>
          {!textFirst && <SummaryText {...outcome} />}
          {!compact && outcome.excerpt && <ExcerptTable title="Table" excerpt={outcome.excerpt} />}
          {!!outcome.drivers?.rowCount && <ExcerptTable title="Drivers" excerpt={outcome.drivers} />}
          <h3>Reproduce it</h3>
          <Reproduce outcome={outcome} pictured={pictured} />
        </div>
      )}
    </section>
  );
}
