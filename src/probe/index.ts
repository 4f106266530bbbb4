/** Builds probe requests and interprets their reports. Performs no I/O and needs no parser. */
export { ProbeSession, type IProbe, type ProbePosition } from './session';
export { formatLoopLocation } from './messages';
export { isDeepStack } from './plans';
export type { ILoopLocation, IProbeReport, IProbeRequest } from './protocol';
export { relocateFindings } from './relocation';
export { mayUseSpark, mentionsSpark } from './scheduler';
export * from './types';
