/** The interface of the findings plugin to other plugins. */
export { revealCell } from '../documents/reveal';
export type { ICellText } from '../documents/types';
export { isFormChoice, SKIP_RULE, type ICellFinding } from './cell-findings';
export type { CoreDocument } from './document';
export { ParserUnavailableError, UnsavedModuleError } from './errors';
export * from './tokens';
