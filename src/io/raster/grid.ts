// Where the cells of a raster lie.
import { toDigits } from '../../core/errors.ts';

/** The GeoTIFF tags that place a raster, as its file has them. */
export interface Georeference {
  ModelPixelScale?: ArrayLike<number>;
  ModelTiepoint?: ArrayLike<number>;
  ModelTransformation?: ArrayLike<number>;
  GeoKeyDirectory?: ArrayLike<number>;
  GeoDoubleParams?: ArrayLike<number>;
  GeoAsciiParams?: string;
}

export interface Grid {
  width: number;
  height: number;
  /** GDAL's: the top left corner of column i and row j is at x = t₀ + i t₁ + j t₂, y = t₃ + i t₄ + j t₅. */
  transform: readonly number[];
  /** The coordinate system: its EPSG code, or else its parameters. `undefined` if the file names none. */
  system: string | undefined;
  tags: Georeference;
}

export type Placed = Pick<Grid, 'width' | 'height' | 'transform'>;

/** A rectangle of cells. Values in it run row by row. */
export interface Window {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** GeoTIFF's codes for a tie point at a cell's centre, and for a system that has no EPSG code. */
const [PIXEL_IS_POINT, USER_DEFINED] = [2, 32767];
/** Grids whose corners agree to this share of a cell differ only by the rounding of their transforms. */
const ALIGNMENT = 0.01;

/** `undefined` if the tags hold no affine transform. */
export function toGrid(
  width: number,
  height: number,
  tags: Georeference,
  keys: Record<string, unknown>,
): Grid | undefined {
  const transform = transformOf(tags);
  if (!transform?.every(Number.isFinite) || transform[1] * transform[5] === transform[2] * transform[4])
    return undefined;
  if (keys.GTRasterTypeGeoKey === PIXEL_IS_POINT)
    [transform[0], transform[3]] = pointAt(transform, -0.5, -0.5);
  const code = keys.ProjectedCSTypeGeoKey ?? keys.GeographicTypeGeoKey;
  const parameters = Object.entries(keys).filter(([key]) => key.startsWith('Proj'));
  const system =
    code === USER_DEFINED ? `user-defined ${parameters.join(' ')}` : code ? `EPSG:${code}` : undefined;
  return { width, height, transform, system, tags };
}

function transformOf({
  ModelTransformation: matrix,
  ModelTiepoint: tie,
  ModelPixelScale: scale,
}: Georeference) {
  if (tie?.length === 6 && scale)
    return [tie[3] - tie[0] * scale[0], scale[0], 0, tie[4] + tie[1] * scale[1], 0, -scale[1]];
  return matrix && [3, 0, 1, 7, 4, 5].map((index) => matrix[index]);
}

export function pointAt(t: readonly number[], column: number, row: number): [number, number] {
  return [t[0] + column * t[1] + row * t[2], t[3] + column * t[4] + row * t[5]];
}

/** The inverse of {@link pointAt}. */
export function cellAt(t: readonly number[], x: number, y: number): [number, number] {
  const [east, north, area] = [x - t[0], y - t[3], t[1] * t[5] - t[2] * t[4]];
  return [(east * t[5] - north * t[2]) / area, (north * t[1] - east * t[4]) / area];
}

/** The x and y of the centre of each cell. */
export function centresOf({ transform: t }: Grid, { left, top, width, height }: Window): Float64Array[] {
  return [0, 3].map((axis) => {
    const values = new Float64Array(width * height);
    for (let j = 0; j < height; j++) {
      for (let i = 0; i < width; i++)
        values[j * width + i] = t[axis] + (left + i + 0.5) * t[axis + 1] + (top + j + 0.5) * t[axis + 2];
    }
    return values;
  });
}

/** The sides of a grid's tiles: 256 as in GDAL, or for a small grid less. TIFF wants a multiple of 16. */
export function tileSize({ width, height }: Grid): number[] {
  return [width, height].map((length) => Math.min(256, 16 * Math.ceil(length / 16)));
}

/** The tiles of a grid, row by row. Those at its edges are cut short. */
export function* tilesOf(grid: Grid): Generator<Window> {
  const [across, down] = tileSize(grid);
  for (let top = 0; top < grid.height; top += down) {
    for (let left = 0; left < grid.width; left += across)
      yield {
        left,
        top,
        width: Math.min(across, grid.width - left),
        height: Math.min(down, grid.height - top),
      };
  }
}

const cornersOf = ({ width, height }: Placed): [number, number][] => [
  [0, 0],
  [width, 0],
  [0, height],
  [width, height],
];

/** The least and greatest x, and the least and greatest y. */
export function extentOfGrid(grid: Placed): number[][] {
  const corners = cornersOf(grid).map((corner) => pointAt(grid.transform, ...corner));
  return [0, 1].map((axis) =>
    [Math.min, Math.max].map((end) => end(...corners.map((corner) => corner[axis]))),
  );
}

export function isSameGrid(a: Grid, b: Grid): boolean {
  if (a.width !== b.width || a.height !== b.height || (a.system && b.system && a.system !== b.system))
    return false;
  return cornersOf(a).every((corner) =>
    cellAt(b.transform, ...pointAt(a.transform, ...corner)).every(
      (at, axis) => Math.abs(at - corner[axis]) <= ALIGNMENT,
    ),
  );
}

export function describeGrid({ width, height, transform: t, system }: Grid): string {
  const [x, y, across, down] = [t[0], t[3], Math.hypot(t[1], t[4]), Math.hypot(t[2], t[5])].map((value) =>
    toDigits(value, 9),
  );
  return `${width} × ${height} cells of ${across} × ${down} from (${x}, ${y})${system ? ` in ${system.split(' ')[0]}` : ''}`;
}
