// What a column's name suggests of it. The guesses stand together so that a new word goes into each that needs it.
// A name is seldom proof, so most callers look at the values too.

const IDENTIFIER_NAME =
  /^(?:#?(?:sample|subject|patient|feature|otu|row|user)?id|[ug]uid|index|row[ ._]?names?|unnamed: 0|__index_level_\d+__|id[ ._-].*|.*[ ._-]id)$/i;
const CAMEL_IDENTIFIER = /[a-z]I[Dd]$/;

/** Whether a heading says that its column identifies rows. Row names have an empty one. */
export function namesIdentifier(heading: string): boolean {
  return heading === '' || IDENTIFIER_NAME.test(heading) || CAMEL_IDENTIFIER.test(heading);
}

/** Row numbers and codes. `lines of code` is neither. */
export const CODE_NAME =
  /^(?:#|(?:no|nr)\.|s\.?no\.?|zip|fips|(?:zip|post|bar|.*(?<![ ._-]of)[ ._-])?code)$/i;

/** A class of rows. */
export const LABEL_NAME = /^(?:class|label|group|cluster|category)$/i;

/** What several rows may be taken from. Some words need a suffix: a bare `litter` or `household` is as often a depth or a size. */
export const UNIT_NAME =
  /^(?:host[ ._-]?)?(?:subject|patient|participant|individual|donor|cage|(?:host|mouse|animal|litter|household)(?=.))[ ._-]?(?:id|no|number|code)?$/i;

/** A date, though it may be written as a number. */
export const DATE_NAME = /(?:\b|_)dat(?:e|um)$/i;

/** A part of a date, at whose steps rows would fall into clusters. */
export const CALENDAR_NAME = /^(?:year|month|day|date|timestamp)$/i;

/** The clock of a recording. */
export const CLOCK_NAME = /^(t|time|timestamp|seconds?|ms|samples?)(\b|_)/i;

/** Something that is known about a sample, and so is no part of its composition. */
export const SAMPLE_FACT_NAME =
  /^(?:site|station|plot|subject|batch|replicate|group|class|label|age|sex|bmi|year|month|day|time|depth|ph)$/i;

/** A part of a composition: `OTU_12`, `ASV3`, or a sequence or its hash. */
export const FEATURE_NAME = /^(?:(?:z?otu|asv|esv)[ ._-]?\d+|[\da-f]{32}|[acgt]{30,})$/i;
