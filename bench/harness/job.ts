/** Named inputs. A list of columns is a matrix, and a string is usually the path of a file. */
export type Inputs = Record<string, Float64Array | Float64Array[] | number | string>;

/** Does any untimed preparation and returns the work to time, which gives the numbers to compare. */
export type Workload<Given = Inputs> = (inputs: Given) => Work | Promise<Work>;
export interface Work {
  (): Answer | Promise<Answer>;
  /** For work done by another process: its whole peak memory, and its answer, fetched outside the timing. */
  peakMb?: number;
  answer?(): Promise<Answer>;
}
/** Numbers, or columns that are compared end to end. */
export type Answer = ArrayLike<number> | readonly ArrayLike<number>[];

export interface Peer<Given = Inputs> {
  name: string;
  /** `'file.py:function'` or `'file.R:function'` in bench/peers/, or a workload in JavaScript. */
  run: string | Workload<Given>;
  /** The least ratio of the peer's time to ours that counts as a pass. 2 by default. */
  target?: number;
  /** Compares the answers. The note is printed beside the times. */
  agree(ours: Float64Array, theirs: Float64Array, inputs: Given): Agreement;
}

export interface Agreement {
  ok: boolean;
  note: string;
}

export interface Job<Given = Inputs> {
  name: string;
  /** Makes the inputs, the same each time. `undefined` skips a job whose data are not at hand. Files go in `folder`. */
  inputs(folder: string): Given | undefined | Promise<Given | undefined>;
  /** Our side. It is in Python or R, as a peer's may be, only where it runs a file that we export. */
  run: Workload<Given> | string;
  peers: Peer<Given>[];
  /** Left out unless `--all` is given or the job is asked for by name. */
  slow?: boolean;
}

/** Infers the type of a job's inputs. */
export function defineJob<Given extends Inputs>(job: Job<Given>): Job {
  return job as unknown as Job;
}

/** Agreement when no two numbers differ by more than `tolerance` times the largest of ours. */
export function within(tolerance: number) {
  return (ours: Float64Array, theirs: Float64Array): Agreement => {
    if (ours.length !== theirs.length)
      return { ok: false, note: `${ours.length} and ${theirs.length} values` };
    const largest = ours.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const gap = ours.reduce((most, value, i) => Math.max(most, Math.abs(value - theirs[i])), 0) / largest;
    return { ok: gap <= tolerance, note: `differ by ${gap.toExponential(0)}` };
  };
}
