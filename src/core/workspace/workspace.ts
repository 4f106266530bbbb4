/** The parser and the imported files that all documents share. */
import { SPARK_FACTS } from '../pyspark/library';
import { ModuleCache } from '../semantic/module-cache';
import { Project } from '../semantic/project';
import { loadParser } from '../syntax/parser';
import type { Formatter, IParserFiles } from '../types';
import { Document } from './document';
import type { IWorkspace } from './types';

export async function createWorkspace(
  files: IParserFiles,
  formatter?: Formatter
): Promise<IWorkspace> {
  const parse = await loadParser(files);
  const modules = new ModuleCache(parse, SPARK_FACTS);
  return {
    openDocument: (path, fileSystem) =>
      new Document(parse, formatter, texts =>
        path && fileSystem ? new Project(path, texts, fileSystem, modules) : undefined
      )
  };
}
