/** The parses of imported files, shared by all documents. A file is parsed again if its text changes. */
import type { IModule } from '../syntax/ast';
import type { Parse } from '../syntax/parser';
import type { ILibraryFacts, ISourceFile } from './program';
import { Program } from './program';
import { indexModule } from './scopes';

const MAX_CACHED_FILES = 2000;
const MAX_PARSED_CHARACTERS = 500_000;

export class ModuleCache {
  /** In order of last use. */
  private readonly files = new Map<string, ISourceFile>();
  private readonly filesByModule = new WeakMap<IModule, ISourceFile>();

  constructor(
    private readonly parse: Parse,
    private readonly libraryFacts: ILibraryFacts
  ) {}

  getFile(path: string, text: string): ISourceFile {
    const cached = this.files.get(path);
    const file = cached?.text === text ? cached : this.createFile(path, text);
    this.files.delete(path);
    this.files.set(path, file);
    if (this.files.size > MAX_CACHED_FILES) {
      this.files.delete(this.files.keys().next().value!);
    }
    return file;
  }

  findFile(module: IModule): ISourceFile | undefined {
    return this.filesByModule.get(module);
  }

  private createFile(path: string, text: string): ISourceFile {
    let parsed: { program?: Program } | undefined;
    const parseFile = (): Program | undefined => this.parseFile(file);
    const file = {
      path,
      text,
      get program() {
        return (parsed ??= { program: parseFile() }).program;
      }
    };
    return file;
  }

  private parseFile(file: ISourceFile): Program | undefined {
    const { text } = file;
    const module = text.length <= MAX_PARSED_CHARACTERS ? this.parse(text, 'script') : undefined;
    if (
      !module ||
      module.skipReason ||
      module.opaqueRegions.some(({ cause }) => cause === 'syntax')
    ) {
      return undefined;
    }
    const cell = { module, index: indexModule(module) };
    this.filesByModule.set(module, file);
    const program = new Program(
      [text],
      () => cell,
      () => cell,
      this.libraryFacts
    );
    program.getCell(0);
    return program;
  }
}
