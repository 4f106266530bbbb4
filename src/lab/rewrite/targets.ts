/** Chooses the cells and the finding that a command acts on. */
import type { CodeMirrorEditor } from '@jupyterlab/codemirror';

import {
  isFormChoice,
  type ICellFinding,
  type IDocumentView,
  type IFindingsTracker
} from '../findings';
import type { CommandArgs } from './ids';

export interface ITarget {
  readonly view: IDocumentView;
  readonly cellId: string;
  readonly args: CommandArgs;
  /** The position of the context menu, if the command comes from it. */
  readonly pointer?: { readonly x: number; readonly y: number };
}

/** Returns the cell that `args` names, by default the active one of the document in front. */
export function findTarget(tracker: IFindingsTracker, args: CommandArgs): ITarget | undefined {
  const view = args.widgetId ? tracker.findView(args.widgetId) : tracker.activeView;
  const cellId = args.cellId ?? view?.activeCellId;
  return view && cellId ? { view, cellId, args } : undefined;
}

/** Records where the context menu opens. That need not be the active cell or document. */
export class ContextMenuTarget {
  private location: (Pick<ITarget, 'cellId' | 'pointer'> & { widgetId: string }) | undefined;

  constructor(private readonly tracker: IFindingsTracker) {
    window.addEventListener('contextmenu', event => this.recordLocation(event), { capture: true });
  }

  getTarget(args: CommandArgs): ITarget | undefined {
    const { location } = this;
    const view = location && this.tracker.findView(location.widgetId);
    return view && { view, cellId: location.cellId, pointer: location.pointer, args };
  }

  private recordLocation({ target, clientX: x, clientY: y }: MouseEvent): void {
    const element = target instanceof Element ? target : null;
    const widgetId = element?.closest('.jp-Document')?.id ?? '';
    const hosts = this.tracker.findView(widgetId)?.getEditorHosts();
    const cellId = hosts?.keys().find(id => hosts.get(id)!.node.contains(element));
    this.location = cellId ? { widgetId, cellId, pointer: { x, y } } : undefined;
  }
}

/** Returns the selection if it includes the target cell, or else that cell. */
export function listTargetCellIds({ view, cellId, args }: ITarget): string[] {
  const selectedIds = args.cellId ? [] : view.getSelectedCellIds();
  return selectedIds.includes(cellId) ? selectedIds : [cellId];
}

/** Returns true if `finding` has a default rewrite, or a form that the preview offers. */
export function hasForm({ rewrite, choices }: ICellFinding): boolean {
  return !!rewrite || choices.some(isFormChoice);
}

/** Returns the finding that `from` and `rule` select. */
export function findExactFinding({ view, cellId, args }: ITarget): ICellFinding | undefined {
  return view.findings
    .get(cellId)
    .find(({ range, rule }) => range.from === args.from && rule === (args.rule ?? rule));
}

/**
 * Returns the selected finding, or else the one nearest to the cursor. One that `isPreferred`
 * accepts takes precedence, unless only others contain the cursor.
 */
export function findNearestFinding(
  target: ITarget,
  isPreferred: (finding: ICellFinding) => boolean = () => true
): ICellFinding | undefined {
  const offset = target.args.from ?? getCursorOffset(target);
  const getDistance = ({ range }: ICellFinding): number =>
    Math.max(range.from - offset, offset - range.to, 0);
  const sorted = target.view.findings
    .get(target.cellId)
    .toSorted((a, b) => getDistance(a) - getDistance(b));
  const atCursor = sorted.filter(finding => getDistance(finding) === 0);
  return (
    findExactFinding(target) ??
    atCursor.find(isPreferred) ??
    atCursor.at(0) ??
    sorted.find(isPreferred) ??
    sorted.at(0)
  );
}

/** Returns the offset of the pointer or the cursor in the model's text. */
export function getCursorOffset({ view, cellId, pointer }: Omit<ITarget, 'args'>): number {
  const editor = view.getEditorHosts().get(cellId)?.editor as CodeMirrorEditor | null | undefined;
  if (!editor) {
    return 0;
  }
  const offset = pointer
    ? editor.editor.posAtCoords(pointer, false)
    : editor.state.selection.main.head;
  // The editor counts a CRLF as one character.
  const line = editor.state.doc.lineAt(offset);
  const precedingLines = editor.model.sharedModel.getSource().split('\n', line.number - 1);
  return precedingLines.reduce((sum, text) => sum + text.length + 1, offset - line.from);
}
