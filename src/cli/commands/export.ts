import { KernelkitError } from '../../core/errors.ts';
import { intervalOptions } from '../../numeric/error-distribution.ts';
import { toOnnx } from '../../onnx/index.ts';
import { defineCommand } from '../framework/command.ts';
import { flag, withDefault } from '../framework/flags.ts';
import { counted, listed } from '../framework/messages.ts';

export default defineCommand({
  summary: 'Write a saved model as ONNX, to run in Python, on the JVM or in a browser',
  description:
    'The graph has an input for each column, under its name: doubles, or strings for a category. For DuckDB and Spark, see sql.',
  examples: ['kernelkit export model.json --output model.onnx'],
  arguments: '<MODEL>',
  writes: false,
  options: {
    level: flag.number(
      withDefault("the share of outcomes between a regression's lower and upper", intervalOptions.level),
    ),
  },
  flags: { output: flag.outputFile('write the graph here', 'FILE.onnx') },
  async run(context) {
    const { output } = context.flags;
    if (output === undefined) throw new KernelkitError('invalid-option', 'export needs --output FILE.onnx.');
    const model = await context.readModel(context.files[0]);
    const bytes = toOnnx(model, context.options);
    await context.writeFile(output, bytes);
    const { names } = model.columns;
    context.report(
      { kind: model.kind, inputs: names, bytes: bytes.length },
      `Wrote the ${model.kind} model as ONNX, with ${counted(names.length, 'input')}: ${listed(names)}.`,
    );
  },
});
