export { type RecordingFormat, readRecording, writeRecording } from './files.ts';
export { type Annotation, type Channel, type Recording, toFullScale } from './recording.ts';
export { channelsOf, type Signals, type SignalsOptions, toSignals } from './sheet.ts';
