// Paints each pixel in the colour of its cluster: npx tsx examples/segment-photo.ts [PICTURE.png [OUTPUT.png]]
import { readFileSync, writeFileSync } from 'node:fs';
import { fitMeanShift } from 'kernelkit';
import { decodePng, encodePng } from 'kernelkit/io';

const [path = 'node_modules/vega-datasets/data/ffox.png', output] = process.argv.slice(2);
const picture = decodePng(readFileSync(path));
const model = fitMeanShift(picture.pixels, { weights: picture.opacity });

for (const { bandwidth, clusters } of model.candidates) {
  console.log(
    `Bandwidth ${bandwidth.toFixed(1)}: ${clusters} colours${bandwidth === model.bandwidth ? ' (chosen)' : ''}`,
  );
}
if (output) writeFileSync(output, encodePng({ ...picture, pixels: model.centers.take(model.labels) }));
