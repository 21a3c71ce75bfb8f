// npm run reproduce -- DATA_FOLDER [--only regression,components,svm,mlp,spread] [--write]
// Repeats the experiments of McCarter, "The Kernel Density Integral Transformation", and prints Markdown tables.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { renderSvg } from '../src/plot/node.ts';
import { componentCurves, regressionCurves } from './curves.ts';
import type { Section } from './report.ts';
import { linearSvm, perceptron } from './small-sets.ts';
import { spreads } from './spread.ts';

const PAGE = 'docs/kdi-experiments.md';

const experiments: Record<string, (folder: string) => Promise<Section>> = {
  regression: regressionCurves,
  components: componentCurves,
  svm: linearSvm,
  mlp: perceptron,
  spread: spreads,
};

async function main(): Promise<void> {
  const { values: flags, positionals } = parseArgs({
    options: { only: { type: 'string' }, write: { type: 'boolean' } },
    allowPositionals: true,
  });
  const names = flags.only?.split(',') ?? Object.keys(experiments);
  if (positionals.length !== 1 || !names.every((name) => Object.hasOwn(experiments, name))) {
    throw new Error(`Usage: npm run reproduce -- DATA_FOLDER [--only ${Object.keys(experiments)}] [--write]`);
  }
  const folder = resolve(process.env.INIT_CWD ?? '.', positionals[0]);
  for (const name of names) {
    const { markdown, details, figure, skipped } = await experiments[name](folder);
    for (const reason of skipped) console.error(`Skipped: ${reason}`);
    if (!markdown) continue;
    console.log(`## ${name}\n\n${markdown}\n`);
    if (details) console.log(`${details}\n`);
    if (!flags.write) continue;
    const marked = new RegExp(`(<!-- ${name} -->).*(<!-- /${name} -->)`, 's');
    const page = readFileSync(PAGE, 'utf8');
    writeFileSync(
      PAGE,
      page.replace(marked, (_, start, end) => `${start}\n\n${markdown}\n\n${end}`),
    );
    if (figure) writeFileSync(`docs/images/kdi-${name}.svg`, renderSvg(figure));
  }
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
