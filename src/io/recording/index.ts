export { type RecordingFormat, readRecording, writeRecording } from './files.ts';
export type { Annotation, Channel, Recording } from './recording.ts';
export { type Signals, type SignalsOptions, toSignals } from './sheet.ts';
