import { encode } from 'fast-png';
import { expect, it } from 'vitest';
import { expectRefusal, flat } from '../../test/support/expect.ts';
import { toTable } from '../core/input.ts';
import { decodePng, encodePng } from './png.ts';

const pixels = toTable({ red: [0, 255, 7, 9], green: [1, 2, 3, 4], blue: [50, 60, 70, 80] });
const read = (image, options) => decodePng(encode(image, options));

it('reads back what it writes, transparency included', () => {
  const picture = { width: 2, height: 2, pixels, opacity: Float64Array.of(0, 255, 128, 255) };
  expect(decodePng(encodePng(picture))).toEqual(picture);
});

it('rounds values and holds them to the range', () => {
  const picture = decodePng(encodePng({ width: 3, height: 1, pixels: toTable([-4, 17.6, 300]) }));
  expect(picture.pixels.toRecords()).toEqual([{ grey: 0 }, { grey: 18 }, { grey: 255 }]);
});

it('brings every bit depth to 0–255', () => {
  const deep = read({ width: 2, height: 1, channels: 1, depth: 16, data: Uint16Array.of(257, 65_535) });
  expect(flat(deep.pixels)).toEqual([1, 255]);
  const data = Uint8Array.of(0b00_01_10_00, 0b11_00_01_00);
  const packed = read({ width: 3, height: 2, channels: 1, depth: 2, data });
  expect(flat(packed.pixels)).toEqual([0, 85, 170, 255, 0, 85]);
});

it('reads indexed and interlaced pictures', () => {
  const palette = [
    [1, 2, 3, 0],
    [4, 5, 6, 255],
  ];
  const image = { width: 2, height: 2, channels: 1, data: Uint8Array.of(1, 0, 0, 1), palette };
  const picture = read(image, { interlace: 'Adam7' });
  expect(flat(picture.pixels.column('blue'))).toEqual([6, 3, 3, 6]);
  expect(flat(picture.opacity)).toEqual([255, 0, 0, 255]);
});

it('refuses other files, damaged files and huge pictures in words', () => {
  const bytes = encodePng({ width: 2, height: 2, pixels });
  expectRefusal(() => decodePng(new Uint8Array(99)), 'invalid-file', /not a PNG/);
  expectRefusal(() => decodePng(bytes.subarray(0, 50)), 'invalid-file', /cut short/);
  expectRefusal(() => decodePng(bytes.with(17, 1).with(21, 1)), 'limit-exceeded', /25 million/);
  expectRefusal(() => encodePng({ width: 3, height: 2, pixels }), 'invalid-data', /6 rows/);
});
