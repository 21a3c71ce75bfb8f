// Every constant of the cluster tree. "Tuned" ones were set on the development sets that docs/clustering.md names.

/** The rows that the tree is built on. A budget: their neighbours take under a second in 24 columns. */
export const SAMPLE_SIZE = 4000;
/** The most clusters that can be asked for: a quarter of the sample. */
export const MOST_CLUSTERS = 1000;
/** The principal components that stand for a wider table, whose distances are mostly noise. Tuned; 16 to 32 do alike. */
export const COMPONENTS = 24;
/** The least group that is tested, by the usual rule for a count to be near normal. A row climbs among as many neighbours. */
export const FEWEST_ROWS = 5;
/**
 * A row is linked to log₂ n neighbours and so many more, or on a line twice so many. There, k links leave a gap by
 * chance with probability about 2n/2ᵏ, which is then under 1%. In a plane, links can go round a gap.
 */
export const SPARE_LINKS = 4;
/** Points of a lower local dimension than this are taken to lie along curves. Tuned between thin strips (1.6) and thick arcs (1.8). */
export const CURVE_DIMENSION = 1.7;
/** The densest share of a group stands for its peak, and of a border for its saddle. Tuned; 0.05 to 0.15 do alike. */
export const DENSEST = 0.1;
/** The half-width of the window along a direction, over the distance between two means. Tuned among 0.25 to 0.4. */
export const WINDOW = 0.3;
/** The strength that one split must have for a table to be split at all. Set so that under 5% of tables with no groups are. */
export const FIRST_SPLIT = 0.5;
/** The standard errors by which a table must differ from one normal cloud, for a shallow valley to split it. Tuned; 3.5 to 4 do alike. */
export const NOT_NORMAL = 3.5;
/** A valley must fall below this share of its lower peak: that of two equal normals 3 standard deviations apart. */
export const SHALLOWEST = 0.7;
/** The principal components of a group that the search for a split starts from. Tuned; 8 does no better. */
export const STARTS = 4;
/** The most rounds in which rows change sides. A budget: most searches settle sooner. */
export const ROUNDS = 10;
/** Those for the borders of a level below the last valley, which need not settle at all. Tuned; 3 to 10 do alike. */
export const FINER_ROUNDS = 3;
