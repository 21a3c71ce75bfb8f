import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import * as v from 'valibot';
import { KernelkitError } from '../../core/errors.ts';
import { parseOptions, whole } from '../../core/options.ts';
import { toReadSettings } from '../../io/options.ts';
import { defineCommand } from '../framework/command.ts';
import { flag } from '../framework/flags.ts';
import { tableFlags } from '../input/samples.ts';

export default defineCommand({
  summary: 'Open the workbench, to look at a table in your browser',
  description:
    'Prints an address on this machine, and serves it until you press Ctrl-C. Everything is computed in the browser.',
  examples: [
    'kernelkit explore',
    'kernelkit explore houses.csv',
    'kernelkit explore table.biom --metadata samples.tsv --port 8080',
  ],
  arguments: '[FILE]',
  writes: false,
  options: { port: flag.number('the port to listen on (default: any that is free)', 'N') },
  flags: { metadata: tableFlags.metadata, taxonomy: tableFlags.taxonomy },
  async run(context) {
    const { port } = parseOptions({ port: v.optional(whole(0, 65_535), 0) }, context.options);
    const [table] = context.files;
    const { metadata, taxonomy, json } = context.flags;
    const given = Object.entries({ table, metadata, taxonomy }).filter(([, path]) => path !== undefined);
    if (table === undefined && given.length > 0)
      throw new KernelkitError('invalid-option', `--${given[0][0]} needs the table that it is about.`);
    toReadSettings(context.reading);
    // This module is bundled into dist/cli.
    const folder = fileURLToPath(new URL('../workbench', import.meta.url));
    if (!existsSync(folder))
      throw new KernelkitError(
        'invalid-file',
        'The workbench has not been built. Run: npm run build:workbench',
      );

    const typed = (value: unknown) => (typeof value === 'number' ? String(value) : value);
    const reading = Object.fromEntries(
      Object.entries(context.reading).map(([key, value]) => [key, typed(value) as string]),
    );
    const { serveWorkbench } = await import('../node/serve.ts');
    const url = await serveWorkbench(
      folder,
      port,
      table === undefined
        ? undefined
        : { files: Object.fromEntries(given) as Record<string, string>, reading },
    );
    if (!json) await context.writeFile('-', `${url}\n`);
    context.report({ url }, 'Open that address in your browser. Press Ctrl-C to stop.');
  },
});
