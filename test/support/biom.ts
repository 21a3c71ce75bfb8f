import { zipSync } from 'fflate';
import h5wasm from 'h5wasm';

/** A small feature table, a row for each feature. */
export const study = {
  features: ['101', '102', '103', '104'],
  samples: ['s1', 's2', '007'],
  counts: [
    [5, 0, 1],
    [0, 7, 0],
    [3, 2, 0],
    [0, 1, 0],
  ],
  lineages: [
    ['k__Bacteria', 'p__Firmicutes', 'c__Bacilli'],
    ['k__Bacteria', 'p__Firmicutes', 'c__'],
    ['k__Bacteria', 'p__Firmicutes'],
    ['Unassigned'],
  ],
  sites: ['gut', 'skin', 'gut'],
};

export function biomText({ features, samples, counts, lineages } = study) {
  const rows = features.map((id, j) => [
    id,
    ...counts[j].map((count) => count.toFixed(1)),
    lineages[j].join('; '),
  ]);
  return [
    '# Constructed from biom file',
    ...[['#OTU ID', ...samples, 'taxonomy'], ...rows].map((row) => row.join('\t')),
  ].join('\n');
}

export function biomJson(layout = 'sparse') {
  const { features, samples, counts, lineages, sites } = study;
  return {
    format: 'Biological Observation Matrix 1.0.0',
    rows: features.map((id, j) => ({ id, metadata: { taxonomy: lineages[j] } })),
    columns: samples.map((id, i) => ({ id, metadata: { site: sites[i] } })),
    matrix_type: layout,
    shape: [features.length, samples.length],
    data:
      layout === 'dense'
        ? counts
        : counts.flatMap((row, j) => row.flatMap((count, i) => (count ? [[j, i, count]] : []))),
  };
}

/** The datasets of a BIOM 2.1 file, by path. */
export function biomDatasets() {
  const { features, samples, counts, lineages, sites } = study;
  const present = samples.map((_, i) => [...features.keys()].filter((j) => counts[j][i]));
  return {
    'observation/ids': features,
    'observation/metadata/taxonomy': lineages.flatMap((ranks) => [0, 1, 2].map((k) => ranks[k] ?? '')),
    'sample/ids': samples,
    'sample/metadata/site': sites,
    'sample/matrix/indptr': Int32Array.from([0, ...present].keys(), (i) => present.slice(0, i).flat().length),
    'sample/matrix/indices': Int32Array.from(present.flat()),
    'sample/matrix/data': Float64Array.from(present.flatMap((rows, i) => rows.map((j) => counts[j][i]))),
  };
}

export async function biomHdf5(datasets = biomDatasets()) {
  const { FS } = await h5wasm.ready;
  const file = new h5wasm.File('/made.biom', 'w');
  for (const axis of ['observation', 'sample']) {
    const group = file.create_group(axis);
    for (const name of ['metadata', 'matrix']) group.create_group(name);
  }
  for (const [name, data] of Object.entries(datasets)) file.create_dataset({ name, data });
  file.close();
  return FS.readFile('/made.biom');
}

/** A QIIME 2 artifact that holds one file. */
export function qza(name, bytes) {
  const root = '6a560288-898e-4c1d-92ac-dd8d7822dcc9';
  return zipSync({
    [`${root}/VERSION`]: new TextEncoder().encode('QIIME 2\n'),
    [`${root}/data/${name}`]: bytes,
  });
}
