// Blends two PNG photos of one size twice, and unmixes them again: npx tsx examples/reflection.ts SCENE REFLECTION
// Writes blend1.png and blend2.png, as if taken through a polariser at two angles, and layer1.png and layer2.png.
import { readFileSync, writeFileSync } from 'node:fs';
import { fitIca, rSquared, Table } from 'kernelkit';
import { decodePng, encodePng } from 'kernelkit/io';

const photos = process.argv.slice(2, 4).map((path) => decodePng(readFileSync(path)));
const { width, height } = photos[0];
// Glass blends every colour alike, so a photo is one channel, with its colours end to end.
const [scene, reflection] = photos.map(({ pixels }) =>
  Float64Array.from(pixels.columns.flatMap((colour) => [...colour])),
);

function save(path: string, levels: Float64Array): void {
  const size = width * height;
  const colours = photos[0].pixels.columns.map((_, k) => levels.subarray(k * size, (k + 1) * size));
  writeFileSync(path, encodePng({ width, height, pixels: new Table(colours) }));
}

const blends = new Table(
  [0.7, 0.45].map((share) =>
    scene.map((level, i) => Math.round(share * level + (1 - share) * reflection[i])),
  ),
);
for (const [k, blend] of blends.columns.entries()) save(`blend${k + 1}.png`, blend);

for (const differences of [false, true]) {
  const sources = fitIca(blends, { differences }).transform(blends).columns;
  // Sources have mean 0 and variance 1, so the best line through a photo has this slope.
  const recovered = [scene, reflection].map((photo) => {
    const mean = photo.reduce((sum, level) => sum + level) / photo.length;
    const fits = sources.map((source) => {
      const slope = source.reduce((sum, value, i) => sum + value * photo[i], 0) / photo.length;
      return rSquared(
        photo,
        source.map((value) => mean + slope * value),
      );
    });
    return Math.max(...fits).toFixed(4);
  });
  console.log(
    `differences: ${differences}. R² of the scene ${recovered[0]}, of the reflection ${recovered[1]}`,
  );
  if (differences)
    for (const [k, source] of sources.entries())
      save(
        `layer${k + 1}.png`,
        source.map((value) => 110 + 55 * value),
      );
}
