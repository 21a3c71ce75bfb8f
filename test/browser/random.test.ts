// Random changes to the controls of each view. The command shown must give the table downloaded.
import { expect, it } from 'vitest';
import { createRandom } from '../../src/core/random.ts';
import { settled } from '../support/browser.ts';
import { expectTable, shellWith, useWorkbench } from './page.ts';
import { csv, study, visits } from './tables.ts';

const open = useWorkbench();
const SEED = Number(process.env.SEED ?? 1);
const ROUNDS = 3;
/** The controls that are in sight: all but those under More options. */
const CONTROLS =
  '.controls :is(select, input:is([type=checkbox], [type=radio], [type=range])):not(details *)';

/** Sets one control at random, as a user would, without waiting for the job before. */
function change(page, { uniform }) {
  return page.locator(CONTROLS).evaluateAll(
    (all, [which, what]) => {
      const pick = (items, share) => items[Math.floor(share * items.length)];
      const group = pick([...new Set(all.map((each) => each.closest('.control, .choice') ?? each))], which);
      const control = pick(
        all.filter((each) => group.contains(each)),
        what,
      );
      if (control.matches('[type=checkbox], [type=radio]')) return control.click();
      control.value = control.options ? pick(control.options, what).value : Math.round(what * control.max);
      for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
    },
    [uniform(), uniform()],
  );
}

/** The flag and the value that each list shows, where it shows one. */
const listsOf = (page) =>
  page
    .locator('.controls [data-flag]:not(details *) > select')
    .evaluateAll((lists) => lists.map((list) => [list.parentElement.dataset.flag, list.value]));

const { counts, about } = study();
const people = [csv('visits.csv', visits())];
const VIEWS = [
  ['Scale', people],
  ['Density and smooth', people],
  ['Separate', people],
  ['Classify and regress', people],
  ['Cluster', people],
  ['Compositions', [csv('counts.csv', counts), csv('about.csv', about)]],
];

it.each(VIEWS)('shows the command that gives its table: %s', async (view, files) => {
  const random = createRandom(SEED);
  const { page, show } = await open(files);
  const shell = shellWith(files);
  await show(view);
  let checked = 0;
  for (let tries = 0; checked < ROUNDS && tries < 30 * ROUNDS; tries++) {
    for (let count = 1 + random.index(3); count > 0; count--) await change(page, random);
    await settled(page);
    const cards = await page
      .getByRole('region')
      .filter({ has: page.getByLabel('Download Table') })
      .all();
    // Settings that cannot be fitted give a reason, and no result.
    if (cards.length === 0) {
      expect(await page.locator('.results .message').count()).toBeGreaterThan(0);
      continue;
    }
    const { command } = await expectTable(cards[random.index(cards.length)], shell);
    for (const [flag, value] of view === 'Compositions' ? [] : await listsOf(page)) {
      const given = new RegExp(`--${flag}(?: (\\S+))?`).exec(command);
      if (flag !== 'joint') expect(given?.[1].split(',')[0] ?? '', `--${flag} in ${command}`).toBe(value);
    }
    checked++;
  }
  expect(checked).toBe(ROUNDS);
});
