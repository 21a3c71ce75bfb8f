import { basename } from 'node:path';
import { toSavedNumber } from '../../core/model.ts';
import { nameOfPath, readFileBatches, readFileBytes, sourceOfPath } from '../../io/node/inputs.ts';
import { type Contents, encodeFor, Outputs } from '../../io/node/outputs.ts';
import { replayable } from '../../io/node/replayable.ts';
import { fileError } from '../../io/node/system-errors.ts';
import { type Source, sourceOfRanges } from '../../io/source.ts';
import type { Common, Summary } from '../framework/context.ts';
import type { Host } from '../framework/host.ts';
import { oneLine } from '../framework/messages.ts';
import { onLeaving } from './leaving.ts';
import { showProgress } from './progress.ts';
import { blockWorkers, run } from './run.ts';
import { print } from './stdout.ts';

/** The command line's host. Its files appear only on `commit`, and a path of `-` is a standard stream. */
export function createNodeHost(): Host & { commit(): void } {
  const outputs = new Outputs();
  const discard = () => outputs.discard();

  function writeFile(path: string, contents: Contents): Promise<void> {
    if (path === '-') return print(contents);
    onLeaving(discard);
    return outputs.add(path, contents, !blockWorkers());
  }

  return {
    readBatches: (paths, options) => readFileBatches(paths, options, withProgress),
    readBytes: readFileBytes,
    open,
    async reopenable(paths, options) {
      const sources = new Map<string, Source>();
      for (const path of paths) {
        try {
          sources.set(path, await replayable(withProgress(path)));
        } catch (error) {
          throw fileError(error, 'read', nameOfPath(path));
        }
      }
      return () => readFileBatches(paths, options, (path) => sources.get(path) as Source);
    },
    writeFile,
    writeTable: (path, table, format) => writeFile(path, encodeFor(path, table, format, blockWorkers())),
    async writeModel(path, model) {
      const { saveModel } = await import('../../core/model-file.ts');
      await writeFile(path, `${saveModel(model)}\n`);
    },
    async writePlot(path, draw) {
      const plots = await import('../../plot/node.ts');
      await writeFile(path, plots.renderSvg(await draw(plots)));
    },
    run,
    progress: showProgress,
    commit: () => outputs.commit(),
  };
}

/** A file whose reading is shown as progress. A command that streams does its work as it reads. */
function withProgress(path: string): Source {
  const source = { ...sourceOfPath(path), workers: blockWorkers() };
  if (!source.ranges) return source;
  const { size, read } = source.ranges;
  source.workers?.expect(size);
  const stage = oneLine(`Reading ${basename(path)}`);
  function reported(start: number, end: number) {
    showProgress({ stage, fraction: start / size });
    return read(start, end);
  }
  return { ...source, ...sourceOfRanges({ size, read: reported }) };
}

function open(path: string): Source {
  try {
    return sourceOfPath(path);
  } catch (error) {
    throw fileError(error, 'read', nameOfPath(path));
  }
}

/** Prints a command's summary: as JSON for scripts, or on standard error for people. */
export async function printSummary({ facts, lines, notes, warnings }: Summary, flags: Common): Promise<void> {
  if (flags.json) {
    const text = `${JSON.stringify({ ...facts, notes, warnings }, toJson, 2)}\n`;
    if (flags.output === '-') process.stderr.write(text);
    else await print(text);
    return;
  }
  const all = [...notes, ...lines, ...warnings.map((warning) => `Warning: ${warning}`)];
  process.stderr.write(all.map((line) => `${oneLine(line)}\n`).join(''));
}

function toJson(_key: string, value: unknown): unknown {
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  return value === Infinity || value === -Infinity ? toSavedNumber(value) : value;
}
