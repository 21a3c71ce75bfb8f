import { KernelkitError } from '../../core/errors.ts';
import { optionError } from '../../core/options.ts';
import { cellText } from '../../core/read-cells.ts';
import { intervalOptions } from '../../numeric/error-distribution.ts';
import { sqlOptions } from '../../sql/dialect.ts';
import { summaryFromRows, summarySql, transformSql } from '../../sql/index.ts';
import { RESULT_COLUMNS } from '../../sql/summary-rows.ts';
import { defineCommand } from '../framework/command.ts';
import { flag, shared, withDefault } from '../framework/flags.ts';
import { counted, listed } from '../framework/messages.ts';
import { curveFlags, outputFlags } from '../scaling/flags.ts';

export default defineCommand({
  summary: 'Fit the KDI transform, and apply saved models, inside DuckDB or Spark',
  description: `No row leaves the engine. STEP is one of:
  summary          print the aggregate query for --columns of --table
  fit RESULT       fit a model from that query's rows, and save it with --model
  transform MODEL  print the query that applies a model to --table`,
  examples: [
    'kernelkit sql summary --table orders --columns price,weight --output summary.sql',
    'kernelkit sql fit cells.csv --alpha 1 --model scaler.json',
    'kernelkit sql transform scaler.json --table orders --dialect spark',
  ],
  arguments: '<STEP> [FILE]',
  writes: false,
  options: { ...curveFlags, ...outputFlags },
  flags: {
    table: flag.text('NAME', 'the table or view'),
    schema: flag.names('its schema, or catalogue and schema', 'A[,B]'),
    columns: flag.names('the numeric columns to summarise'),
    dialect: flag.choice(['duckdb', 'spark'], withDefault('the engine', sqlOptions.dialect)),
    level: flag.number(
      withDefault(
        "transform: the share of outcomes between a regression's lower and upper",
        intervalOptions.level,
      ),
    ),
    model: shared.model,
    output: flag.outputFile('write the query here (default: standard output)'),
  },
  async run(context) {
    const [step, file] = context.files;
    const { table, schema = [], columns, dialect, level, model, output, json } = context.flags;
    const needs = <Value>(value: Value | undefined, what: string): Value => {
      if (value === undefined) throw new KernelkitError('invalid-option', `sql ${step} needs ${what}.`);
      return value;
    };
    const source = () => [...schema, needs(table, '--table')];
    const print = async (query: string) => {
      context.report({ query });
      if (output || !json) await context.writeFile(output ?? '-', `${query}\n`);
    };

    if (step === 'summary') return print(summarySql(source(), needs(columns, '--columns'), { dialect }));
    if (step === 'transform') {
      const saved = await context.readModel(needs(file, 'a saved model'));
      return print(transformSql(saved, source(), { dialect, level }));
    }
    if (step !== 'fit') throw optionError('STEP', '"summary", "fit" or "transform"', step);

    needs(model, '--model');
    const sheet = await context.read(needs(file, 'the file that holds the result of the summary query'));
    if (!RESULT_COLUMNS.every((name) => sheet.find(name))) {
      throw new KernelkitError(
        'invalid-file',
        `${sheet.source} is not the result of the query that sql summary prints. To fit a table itself, use scale.`,
      );
    }
    const numbers = Object.fromEntries(RESULT_COLUMNS.map((name) => [name, sheet.field(name).numbers()]));
    // Names are taken as typed: a column may be called NA, or end in a space.
    const field = sheet.field('name');
    const name = Array.from({ length: sheet.rowCount }, (_, row) => cellText(field.cell(row)));
    const summary = summaryFromRows({ ...numbers, name });
    const { distribution, ...options } = context.options;
    const fitted = summary.fit({ ...options, output: distribution });
    await context.save(fitted);
    const [rows, { names }] = [summary.rowCount, summary.columns];
    context.report(
      { rows, columns: names, bandwidths: fitted.bandwidths, leastAlphas: summary.leastAlphas(options) },
      `Fitted ${listed(names)} on ${counted(rows, 'row')}.`,
    );
  },
});
