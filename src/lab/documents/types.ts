/** The common interface of notebooks, files and consoles. A file is a document of one cell. */
import type { CodeEditor } from '@jupyterlab/codeeditor';
import type { IDisposable } from '@lumino/disposable';
import type { ISignal } from '@lumino/signaling';
import type { Widget } from '@lumino/widgets';

import type { IOptions } from '../../core';

export interface ICellText {
  readonly id: string;
  readonly text: string;
}

/** The options that the document's kind and metadata determine. */
export type HostOptions = Pick<
  IOptions,
  'dialect' | 'defaultLanguage' | 'hostSparkVersion' | 'isRemote' | 'parameterCells'
>;

/** The code of a document. All views of the document share it. */
export interface ICellSource extends IDisposable {
  readonly kind: 'notebook' | 'file' | 'console';
  /** The server path that imports and project settings are resolved from. */
  readonly path: string;
  /** Emits the ids of edited cells, or none if the cell list or the host options have changed. */
  readonly changed: ISignal<ICellSource, readonly string[]>;
  /** Returns the code cells. A closed document has none, and neither has a file that is not Python. */
  getCells(): ICellText[];
  getHostOptions(): HostOptions;
  isEditable(cellId: string): boolean;
  /** The 1-based position among cells of all types, or null in a file. */
  getCellNumber(cellId: string): number | null;
  /** Changes a cell in one undo step. Returns the text as written, with LF line endings. */
  writeCell(cellId: string, text: string): string;
  /** Adds a collapsed cell above the cell `nextId`. Only a notebook has this and `removeCell`. */
  insertCell?(cell: ICellText, nextId: string): void;
  removeCell?(cellId: string): void;
}

/** The widget that shows a cell. An off-screen one has no editor until `ready` resolves. */
export interface IEditorHost {
  readonly editor: CodeEditor.IEditor | null;
  readonly node: HTMLElement;
  readonly ready: Promise<void>;
  readonly isDisposed: boolean;
}

/** One widget that shows a document. */
export interface IEditorView {
  readonly widget: Widget;
  readonly activeCellId: string | undefined;
  getSelectedCellIds(): string[];
  /** By cell id. */
  getEditorHosts(): Map<string, IEditorHost>;
  /** Makes a cell the active one, so that undo acts on it. */
  activateCell(cellId: string): void;
  /** Activates a cell and gives it the keyboard focus. */
  focusCell(cellId: string): void;
  /** Scrolls to a cell and focuses it, with the cursor at `offset` if one is given. */
  revealCell(cellId: string, offset?: number): Promise<void>;
  /** Only a notebook has this. */
  runCell?(cellId: string): void;
}
