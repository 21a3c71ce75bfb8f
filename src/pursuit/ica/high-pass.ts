/** The filter's response to a step has died away after this many periods of its cutoff: to e⁻¹³. */
const SETTLING_PERIODS = 3;

/**
 * A second-order Butterworth high-pass filter, run forwards and backwards so that it shifts no phase. The gain
 * at frequency f is 1 / (1 + (tan πc / tan πf)⁴), where the `cutoff` c and f are in cycles per row.
 */
export function highPassFilter(values: Float64Array, cutoff: number): Float64Array {
  const last = values.length - 1;
  const margin = Math.min(last, Math.ceil(SETTLING_PERIODS / cutoff));
  // Each end is reflected through its point, which carries a drift on without a step or a corner.
  const padded = new Float64Array(values.length + 2 * margin);
  padded.set(values, margin);
  for (let i = 1; i <= margin; i++) {
    padded[margin - i] = 2 * values[0] - values[i];
    padded[margin + last + i] = 2 * values[last] - values[last - i];
  }
  const warped = Math.tan(Math.PI * cutoff);
  return sweep(sweep(padded, warped).reverse(), warped)
    .reverse()
    .slice(margin, margin + values.length);
}

/** One pass in place, by the bilinear transform, from rest at the first value. */
function sweep(values: Float64Array, warped: number): Float64Array {
  const gain = 1 / (1 + Math.SQRT2 * warped + warped ** 2);
  const [a1, a2] = [2 * (warped ** 2 - 1) * gain, (1 - Math.SQRT2 * warped + warped ** 2) * gain];
  let [x1, x2, y1, y2] = [values[0], values[0], 0, 0];
  for (let i = 0; i < values.length; i++) {
    const y = gain * (values[i] - x1 - (x1 - x2)) - a1 * y1 - a2 * y2;
    x2 = x1;
    x1 = values[i];
    y2 = y1;
    y1 = y;
    values[i] = y;
  }
  return values;
}
