// Direct algorithms over arrays of rows, in O(n²).

export const distance = (a, b) => Math.hypot(...a.map((value, j) => value - b[j]));

/** Each row's neighbours, whether it is a core row, and for core rows the least row that a chain reaches. */
export function directDbscan(rows, radius, minPoints, weights = rows.map(() => 1)) {
  const neighbours = rows.map((row) => [...rows.keys()].filter((j) => distance(row, rows[j]) <= radius));
  const isCore = neighbours.map((near) => near.reduce((sum, j) => sum + weights[j], 0) >= minPoints);
  const groups = rows.map(() => -1);
  const spread = (row, group) => {
    if (!isCore[row] || groups[row] >= 0) return;
    groups[row] = group;
    for (const other of neighbours[row]) spread(other, group);
  };
  for (const row of rows.keys()) spread(row, row);
  return { neighbours, isCore, groups };
}

/** The mean of a window about a point, and the weight in it. */
export function directShift(rows, point, bandwidth, kernel, weights = rows.map(() => 1)) {
  const shares = rows.map((row, i) => {
    const u = distance(row, point) / bandwidth;
    return weights[i] * (kernel === 'flat' ? +(u <= 1) : Math.exp(-0.5 * u * u));
  });
  const height = shares.reduce((sum, share) => sum + share, 0);
  return {
    height,
    mean: point.map((_, j) => rows.reduce((sum, row, i) => sum + shares[i] * row[j], 0) / height),
  };
}

/** Climbs from every row, keeps the highest summits a bandwidth apart, and labels rows by the nearest. */
export function directMeanShift(rows, bandwidth, kernel, weights) {
  const tolerance = (kernel === 'flat' ? 1e-3 : 1e-5) * bandwidth;
  const summits = rows.map((row) => {
    for (let point = row; ; ) {
      const summit = directShift(rows, point, bandwidth, kernel, weights);
      if (distance(summit.mean, point) <= tolerance) return summit;
      point = summit.mean;
    }
  });
  const centers = [];
  for (const { mean } of summits.sort((a, b) => b.height - a.height || b.mean[0] - a.mean[0])) {
    if (centers.every((center) => distance(center, mean) > bandwidth)) centers.push(mean);
  }
  const labels = rows.map((row) => {
    const distances = centers.map((center) => distance(row, center));
    return distances.indexOf(Math.min(...distances));
  });
  return { centers, labels };
}
