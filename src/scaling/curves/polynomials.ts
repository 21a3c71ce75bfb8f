/** Coefficients in a piece of a density, and moments in a cell. */
export const TERMS = 8;

/** Chebyshev's nodes in [0, 1], where interpolation errs least. */
export const NODES = /* @__PURE__ */ Array.from(
  { length: TERMS },
  (_, i) => Math.sin((Math.PI * (i + 0.5)) / (2 * TERMS)) ** 2,
);

/** The Lagrange polynomial of each node, lowest power first. */
export function lagrangePolynomials(nodes: readonly number[]): number[][] {
  return nodes.map((node) =>
    nodes
      .filter((other) => other !== node)
      .reduce(
        (product, other) =>
          product.concat(0).map((c, k) => ((product[k - 1] ?? 0) - other * c) / (node - other)),
        [1],
      ),
  );
}

/** The matrix that turns values at the {@link NODES} into the coefficients of the polynomial through them. */
export const interpolation = (): number[] => lagrangePolynomials(NODES).flat();

/** Replaces the coefficients of p(u), from index `at` on, with those of p(origin + scale × u). */
export function substitute(coefficients: Float64Array, at: number, origin: number, scale: number): void {
  for (let done = at, power = 1; done < at + TERMS; done++, power *= scale) {
    for (let k = at + TERMS - 2; k >= done; k--) coefficients[k] += origin * coefficients[k + 1];
    coefficients[done] *= power;
  }
}
