import type { TranslationBundle } from '@jupyterlab/translation';

import type { IFinding } from '../core';

/** Returns a finding's message, followed by its refusal reason or caveat. */
export function getParagraphs({
  message,
  reason,
  rewrite
}: Pick<IFinding, 'message' | 'reason' | 'rewrite'>): string[] {
  const detail = reason?.text ?? rewrite?.caveat;
  return detail ? [message, detail] : [message];
}

export function renderParagraphs(paragraphs: readonly string[]): HTMLElement[] {
  return paragraphs.map(paragraph => createElement('p', '', renderText(paragraph)));
}

/** Renders backtick spans in `text` as `<code>`. Never interprets `text` as HTML. */
export function renderText(text: string): DocumentFragment {
  const fragment = document.createDocumentFragment();
  fragment.append(
    ...text
      .split(/`([^`]+)`/)
      .map((part, index) => (index % 2 ? createElement('code', '', part) : part))
  );
  return fragment;
}

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** Returns the 1-based line of `offset` in `text`. */
export function getLineNumber(text: string, offset: number): number {
  let line = 1;
  for (let index = text.indexOf('\n'); index !== -1 && index < offset; line++) {
    index = text.indexOf('\n', index + 1);
  }
  return line;
}

/** Names a notebook's cell, or a file's line. */
export function formatLocation(
  cellNumber: number | null,
  line: number,
  trans: TranslationBundle
): string {
  return cellNumber === null ? trans.__('Line %1', line) : trans.__('Cell %1', cellNumber);
}
