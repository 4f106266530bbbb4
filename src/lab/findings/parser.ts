import { Notification } from '@jupyterlab/apputils';
import type { TranslationBundle } from '@jupyterlab/translation';
import grammar from 'tree-sitter-python/tree-sitter-python.wasm';
import runtime from 'web-tree-sitter/web-tree-sitter.wasm';

import { loadWorkspace, type IWorkspace } from '../../core';
import { formatPython } from './formatter';
import { AnalysisWorker } from './worker-client';

/** Loads the parser on demand, in the page or in the worker. Notifies the user of a failure once. */
export class ParserLoader {
  readonly worker = new AnalysisWorker({ grammar, runtime }, error => this.reportError(error));
  private loading: Promise<IWorkspace | null> | undefined;
  private hasReportedError = false;

  constructor(private readonly trans: TranslationBundle) {}

  /** Resolves to null if the parser cannot load. */
  loadWorkspace(): Promise<IWorkspace | null> {
    return (this.loading ??= loadWorkspace({ grammar, runtime }, formatPython).catch(
      (error: unknown) => {
        this.reportError(error);
        return null;
      }
    ));
  }

  private reportError(error: unknown): void {
    console.warn('withColumns could not load its parser.', error);
    if (!this.hasReportedError) {
      this.hasReportedError = true;
      Notification.error(
        this.trans.__(
          'withColumns could not load its parser, so warnings are off. Reload to try again.'
        ),
        { autoClose: false }
      );
    }
  }
}
