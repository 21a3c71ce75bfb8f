import * as v from 'valibot';
import { KernelkitError, show } from '../../core/errors.ts';
import { defineLoader, savedColumns, savedText } from '../../core/model.ts';
import { estimatorOf } from '../estimators.ts';
import { type Encoder, encoder } from '../steps/one-hot.ts';
import type { Stage } from '../steps/stage.ts';
import { advance, isEncoder, matchFrame } from './frame.ts';
import { areSound, savedIntervals } from './intervals.ts';
import { emptyTable, PipelineModel, refuse } from './model.ts';
import { savedRanges } from './ranges.ts';
import { savedThreshold } from './threshold.ts';

const savedStage = v.looseObject({ kind: v.string() });

/** No rows are passed through the steps as they load, which shows that each takes what the last gave. */
export const loadPipeline = defineLoader(
  v.object({
    columns: savedColumns,
    steps: v.array(savedStage),
    targetTransform: v.optional(savedStage),
    ranges: v.optional(savedRanges),
    intervals: v.optional(savedIntervals),
    threshold: v.optional(savedThreshold),
    coordinates: v.optional(savedText),
    warnings: savedText,
  }),
  ({ columns, steps: saved, targetTransform: savedTarget, warnings, ...parts }, load) => {
    const restore = (state: { kind: string }, width: number): Stage => {
      const loader = state.kind === encoder.kind ? encoder.loader : estimatorOf(state.kind)?.loadStep;
      return loader?.(width)(state, load) ?? load(state);
    };
    const savedEncoder = saved.find(({ kind }) => kind === encoder.kind);
    const categorical = new Set(
      (savedEncoder && (restore(savedEncoder, 0) as Encoder))?.columns.map(({ name }) => name),
    );
    try {
      let frame = matchFrame(emptyTable(columns), columns, categorical);
      const inputs = frame.numbers.names;
      if (frame.text.size !== categorical.size) refuse('it one-hots a column that it does not take');
      let answers: unknown;
      const steps = saved.map((state, index): Stage => {
        const stage = restore(state, state === savedEncoder ? 0 : frame.numbers.columns.length);
        if (stage.predict && index === saved.length - 1) answers = stage.predict(frame.numbers);
        else if (stage.transform || isEncoder(stage)) frame = advance(frame, stage);
        else refuse(`a ${show(stage.kind)} cannot be step ${index + 1}`);
        return stage;
      });
      const targetTransform = savedTarget && restore(savedTarget, 1);
      if (targetTransform && !targetTransform.inverseTransform)
        refuse('the transform of its target cannot be undone');
      const { ranges, intervals, threshold, coordinates = [] } = parts;
      const agree =
        (!ranges || [ranges.lows, ranges.highs].every(({ length }) => length === inputs.length)) &&
        (!intervals ||
          (answers instanceof Float64Array && areSound(intervals, frame.numbers.columns.length))) &&
        (!threshold || steps.at(-1)?.classes?.length === 2) &&
        coordinates.every((name) => inputs.includes(name));
      if (!agree) refuse('its ranges, intervals, threshold or coordinates do not fit its steps');
      return new PipelineModel(columns, steps, warnings, { ...parts, targetTransform });
    } catch (error) {
      if (!(error instanceof KernelkitError) || error.code === 'invalid-model') throw error;
      return refuse(`its steps do not fit each other. ${error.message.slice(0, -1)}`);
    }
  },
);
