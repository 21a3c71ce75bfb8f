import { describeUnseen, unseenCategories } from '../../core/unseen.ts';
import { select } from '../../schema/select.ts';
import { pipelineApplications } from '../../workflow/pipeline/apply.ts';
import { defineAppliers } from '../framework/applier.ts';

export default defineAppliers({
  pipeline(pipeline) {
    const { placement, takesGaps, run } = pipelineApplications.plain(pipeline);
    const { columns } = pipeline;
    const text = [...pipeline.categorical];
    return {
      ...{ columns, complete: !takesGaps, text },
      run({ sheet, names }, warn) {
        const rows = select(sheet, { fitted: columns, columns: names, text, complete: !takesGaps });
        describeUnseen(unseenCategories(rows.mixed, columns)).forEach(warn);
        return rows[placement](run(rows.mixed, warn));
      },
      inverse: pipelineApplications.inverse(pipeline) && {
        columns,
        run: (rows) => rows.replace(pipeline.inverseTransform(rows.data)),
      },
    };
  },
});
