export const CommandIDs = {
  rewrite: 'withcolumns:rewrite',
  preview: 'withcolumns:preview',
  rewriteAll: 'withcolumns:rewrite-all',
  previewAll: 'withcolumns:preview-all',
  undoRewriteAll: 'withcolumns:undo-rewrite-all',
  ignore: 'withcolumns:ignore',
  explain: 'withcolumns:explain'
} as const;

export const SHOW_PANEL = 'withcolumns:show-panel';

/** The commands' optional arguments. Without them, a command acts at the cursor of the document in front. */
export type CommandArgs = {
  readonly widgetId?: string;
  readonly cellId?: string;
  /** With `rule`, selects the finding that starts at this offset. */
  readonly from?: number;
  readonly rule?: string;
  /** The index of the choice that `rewrite` applies to the selected finding. */
  readonly choice?: number;
  /** Set by the context menu, whose position replaces the cursor's. */
  readonly atPointer?: boolean;
  /** Set by the cell toolbar. */
  readonly toolbar?: boolean;
};
