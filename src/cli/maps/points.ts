// `kernelkit apply --plot` on a table of points.
import { joinColumns } from '../../core/arrays.ts';
import { KernelkitError } from '../../core/errors.ts';
import { previewPoints } from '../../io/raster/preview.ts';
import { eastThenNorth } from '../../io/raster/stack.ts';
import type { Sheet } from '../../schema/sheet.ts';
import type { ModelOf } from '../../workflow/save.ts';
import type { Context } from '../framework/context.ts';

/** Passes the batches of results on, and then draws them as a map. */
export async function* withMap(
  context: Context,
  model: ModelOf,
  batches: AsyncIterable<Sheet>,
): AsyncGenerator<Sheet> {
  const { coordinates = [], classes } = { ...model, ...context.flags } as {
    coordinates?: readonly string[];
    classes?: unknown;
  };
  if (coordinates.length !== 2 || classes)
    throw new KernelkitError(
      'invalid-option',
      'Option plot draws the map of a regression. Name its x and y with option coordinates.',
    );
  const results = 'level' in context.options ? ['predicted', 'lower', 'upper'] : ['predicted'];
  const parts: Float64Array[][] = [];
  for await (const batch of batches) {
    // A result whose name was taken has a number after it.
    const latest = (name: string) =>
      batch.names.findLast((each) => each.replace(/_\d+$/, '') === name) ?? name;
    parts.push(
      [...eastThenNorth(coordinates), ...results.map(latest)].map((name) => batch.field(name).numbers()),
    );
    yield batch;
  }
  const [x, y, ...bands] = joinColumns(parts);
  const preview = previewPoints(x, y, Object.fromEntries(results.map((name, j) => [name, bands[j]])));
  await context.plot((plots) => plots.plotMap(preview, model));
}
