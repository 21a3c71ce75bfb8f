import { useCallback, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Progress } from '../../src/core/plan.ts';
import type { Call, Typed } from '../call.ts';
import type { Outcome } from '../engine/outcome.ts';
import type { Display } from '../engine/pictures.ts';
import { enqueue, type Request } from './worker-queue.ts';

/** The state of a request. The last value stays while the next is computed. */
export interface Job<Value> {
  value?: Value;
  error?: string;
  progress?: Progress;
  /** Whether the value is not yet, or will never be, that of the present request. */
  stale: boolean;
  /** Whether it has been stale for long enough to be noticed. */
  faded: boolean;
  running: boolean;
  /** Whether it has run for long enough to be noticed, and has not ended. */
  slow: boolean;
  cancelled: boolean;
  cancel(): void;
  retry(): void;
}

interface JobState<Value> extends Pick<Job<Value>, 'value' | 'error' | 'progress'> {
  /** The key of the request that last came to an end, and of the one that was cancelled. */
  ended?: string;
  cancelled?: string;
}

/** Makes a request whenever its `key` changes, and gives up the one before. Without a key it waits. */
export function useJob<Value>(key: string | undefined, request: Request<Value>): Job<Value> {
  const [state, setState] = useState<JobState<Value>>({});
  const cancelled = key !== undefined && state.cancelled === key;
  const stale = state.ended !== key || key === undefined;
  const running = key !== undefined && stale && !cancelled;
  useLayoutEffect(() => {
    if (!running) return;
    const controller = new AbortController();
    const { signal } = controller;
    const update = (change: JobState<Value>) =>
      setState((before) => ({ ...before, progress: undefined, cancelled: undefined, ...change }));
    enqueue(request, signal, (progress) => signal.aborted || update({ progress })).then(
      // A value that comes too late is still newer than the one on show, so a slider redraws as it moves.
      (value) =>
        signal.aborted
          ? setState((before) => ({ ...before, value, ended: undefined }))
          : update({ value, error: undefined, ended: key }),
      (error: Error) => signal.aborted || update({ value: undefined, error: error.message, ended: key }),
    );
    return () => controller.abort();
  }, [key, running]);
  return {
    value: state.value,
    error: stale ? undefined : state.error,
    progress: running ? state.progress : undefined,
    stale,
    faded: useLasting(stale, state.value),
    slow: useLasting(running || cancelled, state.value),
    running,
    cancelled,
    cancel: () => setState((before) => ({ ...before, cancelled: key })),
    retry: () => setState((before) => ({ ...before, cancelled: undefined })),
  };
}

/** Whether a condition has held for a while with no new `value`. A quick job shows no sign of waiting. */
function useLasting(condition: boolean, value: unknown): boolean {
  const [lasting, setLasting] = useState(false);
  useEffect(() => {
    setLasting(false);
    const timer = condition ? setTimeout(setLasting, 400, true) : undefined;
    return () => clearTimeout(timer);
  }, [condition, value]);
  return condition && lasting;
}

/** A call of the present state, with its job. */
export interface Fit extends Job<Outcome> {
  /** Names the result in the worker. */
  pane: string;
  call: Call | undefined;
  /** Whether the job is about to start. */
  held: boolean;
  /** The outcome, if it is that of this call. */
  current: Outcome | undefined;
}

/** Runs a call, if there is one and it is not `held`. Neither the window's size nor its theme has a part in it. */
export function useFit(pane: string, call: Call | undefined, held = false): Fit {
  const key = held ? undefined : call && JSON.stringify(call);
  const job = useJob(key, (engine) => engine.run(pane, call as Call));
  // Another command's result is no earlier form of this one's.
  const value = call && job.value?.call.command !== call.command ? undefined : job.value;
  return { ...job, value, pane, call, held, current: job.stale ? undefined : job.value };
}

export type SetFlags = (changes: Typed) => void;

/** A value that follows another once that has been still for a moment. */
export function useSettled<Value>(value: Value, delay = 300): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delay);
    return () => clearTimeout(timer);
  }, [value, delay]);
  return settled;
}

/** The entries that a list gains in one frame. A view has up to ten lists, and thousands at once hold up the page. */
const PORTION = 50;

/** The first entries of a list, and more of them in each frame until all are there. */
export function useGradually<Entry>(entries: readonly Entry[]): Entry[] {
  const [count, setCount] = useState(PORTION);
  useEffect(() => {
    if (count < entries.length) setCount(count + Math.max(PORTION, count >> 2));
  }, [count, entries.length]);
  return entries.slice(0, count);
}

const darkScheme = matchMedia('(prefers-color-scheme: dark)');

/** How to draw a figure in the element that is given `ref`. There is none until that has been measured. */
export function useDisplay(): { ref: (element: HTMLElement | null) => void; display?: Display } {
  const [width, setWidth] = useState(0);
  const [dark, setDark] = useState(darkScheme.matches);
  const observer = useRef<ResizeObserver>(undefined);
  useEffect(() => {
    const follow = () => setDark(darkScheme.matches);
    darkScheme.addEventListener('change', follow);
    return () => darkScheme.removeEventListener('change', follow);
  }, []);
  const ref = useCallback((element: HTMLElement | null) => {
    observer.current?.disconnect();
    if (!element) return;
    observer.current = new ResizeObserver(() => element.clientWidth && setWidth(element.clientWidth));
    observer.current.observe(element);
  }, []);
  return { ref, display: width ? { width, theme: dark ? 'dark' : 'light' } : undefined };
}
