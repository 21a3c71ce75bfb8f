// What `ordinate` and `test` do before their kernel: read the samples, and map or scale them.
import { optionError } from '../../core/options.ts';
import { chooseFields, doubtsAbout } from '../../schema/choose.ts';
import type { Step } from '../../workflow/steps.ts';
import type { Context } from '../framework/context.ts';
import { type Flags, flag, shared } from '../framework/flags.ts';
import { counted } from '../framework/messages.ts';
import { measurementsAmong } from '../input/measurements.ts';
import { readSamples, sampleFlags } from '../input/samples.ts';
import { geometrySteps, impliedGeometry, kernelOf, machineFlags } from './flags.ts';

export const inputFlags = {
  columns: shared.columns,
  exclude: shared.exclude,
  ...sampleFlags,
  ...machineFlags,
  scale: flag.choice(['standardize', 'kdi', 'none'], 'how to scale an ordinary table (default: standardize)'),
};

/** `roles` are columns that every row needs a value in; `aside` are only kept out of the data. */
export async function readInput(
  context: Context<Flags, typeof inputFlags>,
  roles: readonly (string | undefined)[],
  aside: readonly (string | undefined)[] = [],
) {
  const { flags } = context;
  const { sheet, parts, taxa, geometry } = await readSamples(context, [...roles, ...aside], {
    implied: impliedGeometry(flags),
  });
  const kernel = kernelOf(flags, geometry);
  const exclude = [...(parts ? [] : (flags.exclude ?? [])), ...aside].filter((name) => name !== undefined);
  const plain = geometry === 'none' && kernel.type !== 'precomputed';
  const choice = { columns: parts ?? flags.columns, exclude, target: undefined, roles, complete: true };
  if (plain && !flags.columns) {
    context.note(...doubtsAbout(sheet, choice));
    choice.columns = measurementsAmong(context, chooseFields(sheet, choice));
  }
  const rows = context.select(sheet, choice);
  const { scale = plain ? 'standardize' : 'none' } = flags;
  if (scale !== 'none' && !plain)
    throw optionError('scale', 'none for compositions or a precomputed kernel', scale);
  const steps: Step[] = scale === 'none' ? geometrySteps(geometry, flags.zeros) : [scale];
  const treatment = { standardize: ', standardised', kdi: ', after the KDI transform', none: '' }[scale];
  const size = `${counted(rows.data.rowCount, 'sample')} of ${counted(rows.names.length, plain ? 'column' : 'feature')}`;
  context.report(
    { samples: rows.data.rowCount, features: rows.names.length, geometry, scale },
    `${size}${geometry === 'clr' ? ', as centred log-ratios' : treatment}.`,
  );
  return { rows, kernel, steps, taxa: taxa ?? rows.names };
}
