// Shows labelled rows, such as digits or faces, in their best two projections: npx tsx examples/projections.ts FILE
// The labels are in the column `class`. Every fourth row is held out. Writes projections.svg.
import { writeFileSync } from 'node:fs';
import { accuracy, fitProjectedBayes } from 'kernelkit';
import { readFileSheet, select } from 'kernelkit/io';
import { plotProjection, renderSvg } from 'kernelkit/plot';

const rows = select(await readFileSheet(process.argv[2]), { target: 'class', complete: true });
const labels = rows.labels();
const [train, test] = [false, true].map((heldOut) => {
  const chosen = [...labels.keys()].filter((row) => (row % 4 === 0) === heldOut);
  return { data: rows.data.take(chosen), labels: chosen.map((row) => labels[row]) };
});

const models = {
  'plain naive Bayes': fitProjectedBayes(train.data, train.labels, { project: false }),
  '2 projections': fitProjectedBayes(train.data, train.labels, { dimensions: 2 }),
  '20 projections': fitProjectedBayes(train.data, train.labels),
};
for (const [name, model] of Object.entries(models)) {
  console.log(`${name}: accuracy ${accuracy(test.labels, model.predict(test.data)).toFixed(3)}`);
}
const figure = plotProjection(test.data, test.labels, models['2 projections']);
writeFileSync(
  'projections.svg',
  renderSvg({ ...figure, title: 'Held-out rows in the best two projections' }),
);
