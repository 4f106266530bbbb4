/** What the generators of one loop share. */
import type { ILoopContext } from '../planning/plan';
import type { NameAllocator } from '../semantic/name-allocator';
import type { Importer } from './importer';
import { StatementEditor } from './statement-editor';

export interface ILoopWriter extends ILoopContext {
  /** The frame as the source writes it. */
  readonly frame: string;
  readonly names: NameAllocator;
  readonly editor: StatementEditor;
  readonly importer: Importer;
}

export function createWriter(
  context: ILoopContext,
  names: NameAllocator,
  importer: Importer
): ILoopWriter {
  const { source, loop, sites } = context;
  return {
    ...context,
    frame: source.getText(sites[0].receiver),
    names,
    importer,
    editor: new StatementEditor(source, loop)
  };
}
