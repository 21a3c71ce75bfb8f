const STRANGERS = [null, -1, 0, 0.5, 1e9, -1e300, 'NaN', 'Infinity', '', '__proto__', true, [], {}];

/** JSON text with one part, chosen at random, removed, repeated or replaced, and a note of which. */
export function damage(text, random) {
  const root = JSON.parse(text);
  const anyKey = (parent) => Object.keys(parent)[random.index(Object.keys(parent).length)];
  const hasParts = (value) => typeof value === 'object' && value !== null && Object.keys(value).length > 0;
  let parent = root;
  const path = [anyKey(root)];
  while (hasParts(parent[path.at(-1)]) && random.uniform() < 0.9) {
    parent = parent[path.at(-1)];
    path.push(anyKey(parent));
  }
  const key = path.at(-1);
  const choice = random.index(STRANGERS.length + 6);
  if (choice < STRANGERS.length) parent[key] = STRANGERS[choice];
  else if (Array.isArray(parent)) parent.splice(key, 1, ...(choice % 2 ? [] : [parent[key], parent[key]]));
  else delete parent[key];
  return {
    damaged: JSON.stringify(root),
    change: `${path.join('.')} = ${JSON.stringify(parent[key])?.slice(0, 40)}`,
  };
}
