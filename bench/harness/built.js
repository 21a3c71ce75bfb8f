// A module hook that gives the built files for their sources. Users run those, and tsx adds a cost to each closure.
const [SOURCE, BUILT] = ['src', 'dist'].map((folder) => new URL(`../../${folder}/`, import.meta.url).href);

export async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  if (!found.url.startsWith(SOURCE)) return found;
  return next(found.url.replace(SOURCE, BUILT).replace(/\.ts$/, '.js'), context);
}
