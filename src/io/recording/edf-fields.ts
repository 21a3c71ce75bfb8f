// The layout of the European Data Format (Kemp et al. 1992; EDF+, Kemp and Olivan 2003), and of BioSemi's BDF,
// which has three bytes to a sample in place of two.

/** The characters of each field of the header. */
export const FILE_FIELDS = {
  version: 8,
  patient: 80,
  recording: 80,
  startDate: 8,
  startTime: 8,
  headerBytes: 8,
  reserved: 44,
  records: 8,
  recordDuration: 8,
  signals: 4,
};

/** Each of these is given for every signal before the next one starts. */
export const SIGNAL_FIELDS = {
  label: 16,
  transducer: 80,
  unit: 8,
  physicalMin: 8,
  physicalMax: 8,
  digitalMin: 8,
  digitalMax: 8,
  prefilter: 80,
  samples: 8,
  reserved: 32,
};

/** The size of the file's fields, and of those of one signal. */
export const BLOCK_BYTES = 256;

export const EDF_FORMATS = {
  edf: { version: '0', bytes: 2 },
  bdf: { version: '\xffBIOSEMI', bytes: 3 },
};

/** In a list of annotations, these end the onset and each text, set off a duration, and end the list. */
export const [END_TEXT, DURATION, END_LIST] = ['\x14', '\x15', '\0'];
