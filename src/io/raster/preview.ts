// Maps at a size for drawing.
import type { Column } from '../../core/columns.ts';
import { toVector } from '../../core/input.ts';
import { Table } from '../../core/table.ts';
import { extentOf } from '../../numeric/moments.ts';
import type { Grid, Placed, Window } from './grid.ts';

/** Bands on a small grid. Their values run row by row, and `NaN` is no data. */
export interface MapPreview extends Placed {
  bands: Table;
}

/** A panel is about this many pixels wide. */
const MOST_CELLS = 400;

const stepOf = ({ width, height }: Grid) => Math.ceil(Math.max(width, height) / MOST_CELLS);

function blank(width: number, height: number, transform: number[], names: readonly string[]): MapPreview {
  return {
    width,
    height,
    transform,
    bands: new Table(
      names.map(() => new Float64Array(width * height).fill(Number.NaN)),
      names,
    ),
  };
}

export function emptyPreview(grid: Grid, names: readonly string[]): MapPreview {
  const step = stepOf(grid);
  const transform = grid.transform.map((term, j) => (j % 3 ? term * step : term));
  return blank(Math.ceil(grid.width / step), Math.ceil(grid.height / step), transform, names);
}

/** Each cell of the preview takes the first of the grid's cells in it. */
export function addToPreview(
  { width, bands }: MapPreview,
  grid: Grid,
  tile: Window,
  values: readonly Float64Array[],
): void {
  const step = stepOf(grid);
  for (let j = Math.ceil(tile.top / step); j * step < tile.top + tile.height; j++) {
    for (let i = Math.ceil(tile.left / step); i * step < tile.left + tile.width; i++) {
      const cell = (j * step - tile.top) * tile.width + i * step - tile.left;
      for (const [band, column] of bands.columns.entries()) column[j * width + i] = values[band][cell];
    }
  }
}

/** Results at points as a map. Points on a grid get its cells, and scattered ones about a cell each. */
export function previewPoints(x: Column, y: Column, results: Readonly<Record<string, Column>>): MapPreview {
  const axes = [toVector(x, 'x'), toVector(y, 'y')];
  const [across, up] = axes.map((values) => {
    const { min, max, count } = extentOf(values);
    const sorted = values.toSorted();
    const gap = sorted.reduce(
      (least, value, i) => (value > sorted[i - 1] ? Math.min(least, value - sorted[i - 1]) : least),
      Infinity,
    );
    const lines = Math.round((max - min) / gap);
    const steps = Math.min(MOST_CELLS, lines < count / 2 ? lines : Math.ceil(Math.sqrt(count)));
    const size = (max - min) / steps || 1;
    return { start: min - size / 2, size, count: steps + 1 || 1 };
  });
  const top = up.start + up.count * up.size;
  const preview = blank(
    across.count,
    up.count,
    [across.start, across.size, 0, top, 0, -up.size],
    Object.keys(results),
  );
  for (const [name, given] of Object.entries(results)) {
    const band = preview.bands.column(name);
    for (const [row, value] of toVector(given, name).entries())
      band[
        Math.floor((top - axes[1][row]) / up.size) * across.count +
          Math.floor((axes[0][row] - across.start) / across.size)
      ] = value;
  }
  return preview;
}
