import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { IConsoleTracker } from '@jupyterlab/console';
import { IEditorTracker } from '@jupyterlab/fileeditor';
import { INotebookTracker } from '@jupyterlab/notebook';
import { ITranslator } from '@jupyterlab/translation';

import { isPinFile, isStyleFile } from '../../core';
import type { ICellSource } from '../documents/types';
import { ISettings } from '../settings';
import { loadTranslations } from '../translation';
import { DocumentAnalysis } from './analysis';
import { CoreDocument } from './document';
import { watchFileNames } from './file-events';
import { DocumentFindings } from './model';
import { ParserLoader } from './parser';
import { ProjectFiles } from './project-files';
import { IFindingsTracker } from './tokens';
import { FindingsTracker } from './tracker';
import { UnsavedFiles } from './unsaved-files';
import { BackgroundAnalyzer } from './worker-client';

export const findingsPlugin: JupyterFrontEndPlugin<IFindingsTracker> = {
  id: 'jupyterlab-withcolumns:findings',
  description: 'Analyzes open notebooks, Python files and consoles.',
  requires: [INotebookTracker, ISettings],
  optional: [IEditorTracker, IConsoleTracker, ITranslator],
  provides: IFindingsTracker,
  activate: (
    { shell, serviceManager: { contents } },
    notebooks: INotebookTracker,
    settings: ISettings,
    editors: IEditorTracker | null,
    consoles: IConsoleTracker | null,
    translator: ITranslator | null
  ) => {
    const parser = new ParserLoader(loadTranslations(translator));
    const fileNamesChanged = watchFileNames(contents);
    const unsavedFiles = new UnsavedFiles(editors);

    const createFindings = (source: ICellSource): DocumentFindings => {
      const files = new ProjectFiles(
        contents,
        () => source.path,
        path => unsavedFiles.getText(path)
      );
      const analysis = new DocumentAnalysis(
        new CoreDocument(source, () => parser.loadWorkspace(), files),
        settings,
        async () => (await import('./project-settings')).findProjectSettings(contents, source.path),
        source.kind === 'file' ? new BackgroundAnalyzer(parser.worker, files) : undefined
      );
      const findings = new DocumentFindings(source, settings, analysis);
      // With `findings` as the receiver, its disposal disconnects these.
      fileNamesChanged.connect((_, names) => {
        if (names.some(name => isPinFile(name) || isStyleFile(name))) {
          findings.reloadProjectSettings();
        }
        // A renamed or deleted directory may be a package.
        if (names.some(name => /^[^.]+$|\.(py|toml|cfg)$/.test(name))) {
          findings.reloadImportedFiles();
        }
      }, findings);
      unsavedFiles.changed.connect((_, path) => {
        if (files.wasRead(path)) {
          findings.invalidate();
        }
      }, findings);
      return findings;
    };
    return new FindingsTracker(shell, notebooks, editors, consoles, createFindings);
  }
};
