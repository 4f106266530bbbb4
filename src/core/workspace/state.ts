/** One exact state of a document, as the workspace's queries read it. */
import type { Program } from '../semantic/program';
import type { Project } from '../semantic/project';
import type { EmbeddedCode } from '../syntax/embedded-code';
import type { IOptions } from '../types';
import type { IHelperCopy } from './helper/copies';

export interface IDocumentState {
  readonly sources: readonly string[];
  readonly options: IOptions;
  readonly embedded: readonly EmbeddedCode[];
  /** Each cell's copy of `ColumnBatch`, which is masked in `program`. */
  readonly helperCopies: readonly (IHelperCopy | undefined)[];
  readonly program: Program;
  /** Undefined for a document that has no path, or that runs on a remote cluster. */
  readonly project?: Project;
}
