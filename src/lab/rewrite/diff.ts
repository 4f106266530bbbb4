import type { TranslationBundle } from '@jupyterlab/translation';
import { structuredPatch } from 'diff';

import { createElement } from '../text';

const LINE_TAGS = { '+': 'ins', '-': 'del', ' ': 'span' } as const;

/** Renders a unified diff with three lines of context. */
export function renderDiff(before: string, after: string): HTMLElement {
  const { hunks } = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 3 });
  const lines = hunks.flatMap((hunk, index) => (index > 0 ? [' …', ...hunk.lines] : hunk.lines));
  const node = createElement('pre', 'jp-withcolumns-Diff');
  for (const line of lines) {
    const sign = line[0] as keyof typeof LINE_TAGS;
    node.append(createElement(LINE_TAGS[sign], '', `${sign} ${line.slice(1).trimEnd()}`));
  }
  // Long lines scroll, and the keyboard must be able to scroll them.
  node.tabIndex = 0;
  return node;
}

/** Renders the source of `ColumnBatch` as added lines, collapsed. */
export function renderAddedCode(code: string, trans: TranslationBundle): HTMLElement {
  const lines = code.trimEnd().split('\n');
  const listing = createElement(
    'pre',
    'jp-withcolumns-Diff',
    ...lines.map(line => createElement('ins', '', `+ ${line}`))
  );
  listing.tabIndex = 0;
  const summary = createElement(
    'summary',
    '',
    trans.__('The added class (%1 lines)', lines.length)
  );
  return createElement('details', '', summary, listing);
}
