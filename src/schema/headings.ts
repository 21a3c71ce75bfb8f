// What a column's name suggests of it. The guesses stand together so that a new word goes into each that needs it.
// A name is seldom proof, so most callers look at the values too.

/** A class of rows. */
export const LABEL_NAME = /^(?:class|label|group|cluster|category)$/i;

/** What several rows may be taken from. Some words need a suffix: a bare `litter` or `household` is as often a depth or a size. */
export const UNIT_NAME =
  /^(?:host[ ._-]?)?(?:subject|patient|participant|individual|donor|cage|(?:host|mouse|animal|litter|household)(?=.))[ ._-]?(?:id|no|number|code)?$/i;

/** A part of a date, at whose steps rows would fall into clusters. */
export const CALENDAR_NAME = /^(?:year|month|day|date|timestamp)$/i;

/** The clock of a recording. */
export const CLOCK_NAME = /^(t|time|timestamp|seconds?|ms|samples?)(\b|_)/i;

/** Something that is known about a sample, and so is no part of its composition. */
export const SAMPLE_FACT_NAME =
  /^(?:site|station|plot|subject|batch|replicate|group|class|label|age|sex|bmi|year|month|day|time|depth|ph)$/i;

/** A part of a composition: `OTU_12`, `ASV3`, or a sequence or its hash. */
export const FEATURE_NAME = /^(?:(?:z?otu|asv|esv)[ ._-]?\d+|[\da-f]{32}|[acgt]{30,})$/i;
