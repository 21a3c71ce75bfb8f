import { defineCommand } from '../framework/command.ts';
import { flag } from '../framework/flags.ts';
import { supervisedFlags, supervisedOptions } from '../supervised/flags.ts';
import { runAssessment } from '../supervised/run-assessment.ts';

export default defineCommand({
  summary: 'Fit a classifier, score it on held-out rows, and rank the columns',
  description:
    "Adds each row's held-out prediction and class probabilities, and predicts the rows whose target is missing. It takes numbers, text, dates and gaps.",
  examples: [
    'kernelkit classify penguins.csv --target species --model species.json --plot species.svg',
    'kernelkit classify visits.csv --target outcome --group patient --threshold auto --output predicted.csv',
    'kernelkit classify table.biom --metadata samples.tsv --target diagnosis --compare',
  ],
  options: supervisedOptions('classifier', {
    positive: flag.text(
      'CLASS',
      'the class of precision, recall and --threshold (default: the rarer of two)',
    ),
    threshold: flag.value(
      'NUMBER|auto',
      'predict that class from this probability up; auto takes the best F1',
    ),
  }),
  flags: supervisedFlags,
  run: (context) => runAssessment(context, 'classifier'),
});
