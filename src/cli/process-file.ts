/** Checks or changes one file. */
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import {
  loadWorkspace,
  type IAnalysis,
  type IDocument,
  type IFixResult,
  type IOptions,
  type IWorkspace
} from '../core';
import { addIgnores } from './add-ignores';
import { createFailureResult } from './errors';
import { getStableFileStamp, RecordingFileSystem } from './files/dependencies';
import { readHelperModule, writeHelperModule } from './files/helper-module';
import { invalidateFile, projectFiles, toCorePath } from './files/project-files';
import { saveFile } from './files/save';
import { parseSource, readBytes, type ISource } from './files/source';
import { formatPython } from './formatter';
import { locateFindings } from './locate';
import { createPatch, formatDiff } from './reports/diff';
import { resolveSettings } from './settings';
import type { FixedCells, IFileResult, IHelperChange, IJob } from './types';

/** Where the content of a file comes from, and where its new content goes. */
interface IFileAccess {
  read(path: string): Buffer;
  write(path: string, chunks: readonly Buffer[]): void;
}

const DISK_ACCESS: IFileAccess = {
  read: readBytes,
  write(path, chunks) {
    saveFile(path, chunks);
    invalidateFile(toCorePath(path));
  }
};

interface IOpenFile {
  readonly path: string;
  readonly source: ISource;
  readonly document: IDocument;
  readonly options: IOptions;
  readonly access: IFileAccess;
}

/** `current` is the file's content after the change. */
type Change = Partial<IFileResult> & {
  readonly current: Pick<ISource, 'cells' | 'cellNumbers' | 'options'>;
};

let workspace: Promise<IWorkspace> | undefined;

/** Never throws, so that one bad file does not stop the others. */
export async function processFile(
  path: string,
  job: IJob,
  access = DISK_ACCESS
): Promise<IFileResult> {
  try {
    const stamp = job.cache ? getStableFileStamp(path) : undefined;
    const source = parseSource(path, access.read(path));
    if (!source) {
      return { path, findings: [], errors: [], inputs: stamp ? { stamp } : undefined };
    }
    const settings = await resolveSettings(path, job);
    const recorder = stamp ? new RecordingFileSystem() : undefined;
    const document = (await (workspace ??= initializeWorkspace())).openDocument(
      toCorePath(path),
      recorder ?? projectFiles
    );
    const options = { ...source.options, ...settings.options };
    const { current, ...changes } = changeFile({ path, source, document, options, access }, job);
    const analysis = document.update(current.cells, { ...current.options, ...settings.options });
    const results = collectResults(analysis, current);
    const dependencies = recorder?.listDependencies();
    return {
      path,
      ...results,
      ...changes,
      sparkVersion:
        job.mode === 'check'
          ? undefined
          : (settings.sparkVersion ?? analysis.getDeclaredSparkVersion()),
      inputs: stamp && dependencies ? { stamp, settings, dependencies } : undefined
    };
  } catch (error) {
    return createFailureResult(path, error);
  }
}

function changeFile(file: IOpenFile, { mode }: IJob): Change {
  const { path, source, document, options } = file;
  if (mode === 'check') {
    return { current: source };
  } else if (mode === 'add-ignore') {
    const { cells, ignoredCount } = addIgnores(
      current => document.update(current, options),
      source.cells
    );
    return {
      ignoredCount,
      current: saveChanges(file, { cells, originalIndexes: [...cells.keys()] })
    };
  }
  const fixed = document.fixAll(source.cells, options);
  return {
    rewrites: fixed.rewrites.map(({ cell, line, rule, kind, caveat }) => ({
      line,
      rule,
      kind,
      caveat,
      cell: source.cellNumbers?.[cell] ?? null
    })),
    diff: mode === 'diff' && isChanged(source, fixed) ? formatDiff(path, source, fixed) : '',
    helperChanges: describeHelperChanges(path, fixed, mode === 'diff'),
    current: mode === 'fix' ? saveChanges(file, fixed) : source
  };
}

function describeHelperChanges(
  path: string,
  { helperModule, inlineChange }: IFixResult,
  needsDiff: boolean
): IHelperChange[] {
  const changes: IHelperChange[] = [];
  if (helperModule) {
    const modulePath = relative('.', helperModule.path);
    const before = readHelperModule(modulePath);
    changes.push({
      path: modulePath,
      isUpdate: before !== null && before !== helperModule.text,
      diff: needsDiff ? createPatch(modulePath, before, helperModule.text) : ''
    });
  }
  if (inlineChange) {
    changes.push({ path, isUpdate: inlineChange === 'updated', diff: '' });
  }
  return changes;
}

function saveChanges(
  { path, source, access }: IOpenFile,
  fixed: FixedCells & Pick<IFixResult, 'helperModule'>
): Change['current'] {
  // Serialize first, so that a file that cannot be rewritten leaves no unused module behind.
  const chunks = isChanged(source, fixed) ? source.serialize(fixed) : undefined;
  if (fixed.helperModule) {
    writeHelperModule(fixed.helperModule.path, fixed.helperModule.text);
  }
  if (chunks) {
    access.write(path, chunks);
  }
  const isRenumbered = chunks && fixed.originalIndexes.includes(null);
  return (
    (isRenumbered && parseSource(path, Buffer.concat(chunks))) || { ...source, cells: fixed.cells }
  );
}

function isChanged(source: ISource, { cells }: FixedCells): boolean {
  return cells.some((text, index) => text !== source.cells[index]);
}

function initializeWorkspace(): Promise<IWorkspace> {
  const grammar = readFileSync(join(__dirname, 'tree-sitter-python.wasm'));
  // By default V8 starts to optimise the lexer within one small file, and the exit waits for that.
  // It would also validate all the WASM code at once, most of which never runs.
  setFlagsFromString('--wasm-tiering-budget=100000000 --wasm-lazy-validation');
  return loadWorkspace({ grammar, runtime: join(__dirname, 'web-tree-sitter.wasm') }, formatPython);
}

function collectResults(
  analysis: IAnalysis,
  { cells, cellNumbers }: Change['current']
): Pick<IFileResult, 'findings' | 'errors'> {
  return {
    findings: cells.flatMap((text, index) =>
      locateFindings(analysis.getFindings(index), text, cellNumbers?.[index] ?? null)
    ),
    errors: cells.flatMap((_, index) => {
      const skipReason = analysis.getSkipReason(index);
      const prefix = cellNumbers ? `cell ${cellNumbers[index]}: ` : '';
      return skipReason ? [prefix + skipReason] : [];
    })
  };
}
