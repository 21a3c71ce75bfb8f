import { KernelkitError, show, showAll } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import type { IcaModel } from '../../pursuit/ica/model.ts';
import { chooseFields } from '../../schema/choose.ts';
import { select } from '../../schema/select.ts';
import { Sheet } from '../../schema/sheet.ts';
import type { Application, Applier, Appliers } from '../framework/applier.ts';
import { defineCommand } from '../framework/command.ts';
import type { Context } from '../framework/context.ts';
import { flag, shared } from '../framework/flags.ts';
import { counted, listed } from '../framework/messages.ts';
import { isPicture, refuseTableFlags } from '../input/pictures.ts';
import { modelBatches, sampleFlags } from '../input/samples.ts';

export default defineCommand({
  summary: 'Apply a saved model to new rows',
  description:
    'Columns are matched by name, and the others pass through as typed. Files of any size are streamed.',
  examples: [
    'kernelkit apply scaler.json new.csv --output scaled.csv',
    'kernelkit apply scaler.json scaled.csv --inverse',
    'kernelkit apply ica.json first.png second.png --output layer.png',
  ],
  arguments: '<MODEL> <FILE...>',
  flags: {
    inverse: flag.switch('undo the transform'),
    columns: flag.names("the file's columns that stand for the model's, in its order"),
    exclude: shared.exclude,
    taxonomy: sampleFlags.taxonomy,
  },
  async run(context) {
    const [modelPath, ...paths] = context.files;
    if (/\.(?:csv|tsv|parquet|xlsx)$/i.test(modelPath) && paths.some((path) => /\.json$/i.test(path)))
      throw new KernelkitError('invalid-option', `The model comes first, and ${modelPath} after it.`);
    const model = await context.readModel(modelPath);
    if (paths.some(isPicture)) return applyToPictures(context, model, paths);
    const application = await applicationOf(model, context.flags.inverse);
    const { complete, text } = application;
    let names: string[] | undefined;
    let [rows, leftOut] = [0, 0];

    async function* results() {
      for await (const batch of modelBatches(context, paths, application.columns)) {
        names ??= matchColumns(batch, application, context.flags);
        const columns = application.columns.named ? application.columns.names : names;
        const selection = select(renamed(batch, names, columns), { columns, complete, text });
        context.rows = selection;
        rows += batch.rowCount;
        leftOut += selection.leftOut;
        yield application.run(selection, (sentence) => context.warn(sentence));
      }
    }

    await context.write(results());
    if (leftOut) context.note(`Left out ${leftOut} of ${rows} rows, for missing values.`);
    context.report(
      { kind: model.kind, rows, rowsLeftOut: leftOut, columns: names },
      `Applied the ${context.flags.inverse ? 'inverse of the ' : ''}${model.kind} model to ${counted(rows, 'row')} of ${listed(names ?? [])}.`,
    );
  },
});

async function applyToPictures(context: Context, model: Model, paths: string[]): Promise<void> {
  if (model.kind !== 'ica')
    return (await import('../clustering/pictures.ts')).applyToPicture(context, model, paths);
  refuseTableFlags(context, ['inverse']);
  const { readBlends, writeLayers } = await import('../pursuit/layers.ts');
  const ica = model as IcaModel;
  const blends = await readBlends(context, paths);
  if (blends.data.names.join() !== ica.columns.names.join()) {
    throw new KernelkitError(
      'column-mismatch',
      `The model takes ${showAll(ica.columns.names)}, but the pictures give ${showAll(blends.data.names)}.`,
    );
  }
  await writeLayers(context, blends, ica.transform(blends.data));
  context.report({ kind: model.kind, rows: blends.width * blends.height });
}

async function applicationOf(model: Model, inverse = false): Promise<Application> {
  const files = Object.values(import.meta.glob<Appliers>('../appliers/*.ts', { import: 'default' }));
  const appliers: Record<string, Applier<Model>> = Object.assign(
    {},
    ...(await Promise.all(files.map((load) => load()))),
  );
  const forward = appliers[model.kind]?.(model);
  const application = inverse ? forward?.inverse : forward;
  if (application) return application;
  const lack = forward ? 'has no inverse' : 'cannot be applied to rows';
  throw new KernelkitError('invalid-model', `A ${show(model.kind)} model ${lack}.`);
}

/** The file's name for each of the model's columns. */
function matchColumns(
  sheet: Sheet,
  { columns }: Application,
  flags: { columns?: string[]; exclude?: string[] },
): string[] {
  const byName =
    columns.named && !flags.columns && (sheet.named || columns.names.every((name) => sheet.find(name)));
  const fields = byName ? columns.names.map((name) => sheet.field(name)) : chooseFields(sheet, flags);
  const names = fields.map((field) => field.name);
  if (new Set(names).size === columns.names.length) return names;
  throw new KernelkitError(
    'column-mismatch',
    `The model takes ${counted(columns.names.length, 'column')}, but got ${showAll(names)}. Choose them with option columns.`,
  );
}

/** The sheet with some columns under the model's names. Their headings stay as typed. */
function renamed(sheet: Sheet, from: readonly string[], to: readonly string[]): Sheet {
  const names = new Map(from.map((name, j) => [name, to[j]]));
  const taken = new Set(to);
  const rename = (name: string) => names.get(name) ?? (taken.has(name) ? `${name} (unused)` : name);
  return new Sheet(
    sheet.fields.map((field) => field.with({ name: rename(field.name) })),
    sheet,
  );
}
