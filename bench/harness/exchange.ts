// Inputs and answers pass between processes as raw doubles in a folder, beside a JSON index.
import {
  appendFileSync,
  closeSync,
  fstatSync,
  openSync,
  readFileSync,
  readSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Answer, Inputs } from './job.ts';

/** What each runner writes to result.json. */
export interface Measurement {
  /** The best time of the runs. */
  ms: number;
  /** How far the first run raised the process's resident memory. */
  peakMb: number;
}

export function writeInputs(folder: string, inputs: Inputs): void {
  const index = Object.entries(inputs).map(([name, value]) => {
    if (typeof value !== 'object') return [name, value];
    writeDoubles(join(folder, `${name}.f64`), value);
    return [name, { columns: Array.isArray(value) ? value.length : 0 }];
  });
  writeFileSync(join(folder, 'inputs.json'), JSON.stringify(Object.fromEntries(index)));
}

export function readInputs(folder: string): Inputs {
  const inputs = JSON.parse(readFileSync(join(folder, 'inputs.json'), 'utf8'));
  for (const name in inputs) {
    if (typeof inputs[name] !== 'object') continue;
    const { columns } = inputs[name];
    const values = readDoubles(join(folder, `${name}.f64`));
    const rows = values.length / columns;
    inputs[name] = columns
      ? Array.from({ length: columns }, (_, j) => values.subarray(j * rows, (j + 1) * rows))
      : values;
  }
  return inputs;
}

export function writeDoubles(path: string, answer: Answer): void {
  const columns = (typeof answer[0] === 'object' ? answer : [answer]) as ArrayLike<number>[];
  writeFileSync(path, '');
  for (const column of columns) appendFileSync(path, new Uint8Array(new Float64Array(column).buffer));
}

export function readDoubles(path: string): Float64Array {
  const file = openSync(path, 'r');
  const values = new Float64Array(fstatSync(file).size / 8);
  readSync(file, values);
  closeSync(file);
  return values;
}
