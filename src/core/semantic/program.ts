/** All cells of a notebook, or one script, as one program in which names resolve to variables. */
import { flattenLists, memoizeQuery } from '../collections';
import type { IModule, IName, Node, Statement } from '../syntax/ast';
import { getStatement } from '../syntax/walk';
import type { IModuleIndex, IOccurrence, IScope, IVariable } from './scopes';
import { findOwningScope } from './scopes';

export interface ICell {
  readonly module: IModule;
  readonly index: IModuleIndex;
}

export interface IProgramPoint {
  readonly module: IModule;
  readonly scope: IScope;
  readonly statement: Statement;
  readonly offset: number;
}

/** What the semantic analysis needs to know about the libraries that the program uses. */
export interface ILibraryFacts {
  /** The modules whose star import defines no name that the analysis is unaware of. */
  readonly knownModules: RegExp;
  /** The functions and the methods that neither mutate nor retain an argument. */
  readonly readOnlyFunctions: ReadonlySet<string>;
  readonly readOnlyMethods: ReadonlySet<string>;
}

/** A module or a package of the project. */
export interface IProjectModule {
  /** The source file. A namespace package has none. */
  readonly path?: string;
  /** The directories that hold a package's submodules. */
  readonly directories: readonly string[];
}

export interface ISourceFile {
  readonly path: string;
  readonly text: string;
  /** Parsed on first use. Undefined if the file has a syntax error or exceeds a limit. */
  readonly program: Program | undefined;
}

/** The files that one document can import. */
export interface IProject {
  /** The document's path. */
  readonly path: string;
  /** False once a file or a directory was requested that is not loaded yet. */
  readonly isComplete: boolean;
  /** Resolves the absolute or relative dotted `name` as an import in the file `importerPath`. */
  findModule(name: string, importerPath: string): IProjectModule | undefined;
  findSubmodule(parent: IProjectModule, name: string): IProjectModule | undefined;
  loadFile(path: string): ISourceFile | undefined;
  /** Returns the imported file that `module` was parsed from. */
  findFile(module: IModule): ISourceFile | undefined;
  /** Returns every file that the document imports, transitively, unless there are too many. */
  listImportedFiles(): readonly ISourceFile[] | undefined;
}

/** A method that takes a module or a scope also accepts that of an imported file. */
export class Program {
  private readonly cells: (ICell | undefined)[] = [];
  private readonly cellIndexes = new Map<IModule, number>();
  private readonly globals = new Map<string, IVariable>();

  /** `load` is called for a cell only once its text mentions something that a query looks for. */
  constructor(
    readonly texts: readonly string[],
    private readonly load: (cellIndex: number) => ICell,
    private readonly parse: (text: string, cellIndex: number) => ICell,
    readonly libraryFacts: ILibraryFacts,
    readonly project?: IProject
  ) {}

  /** The same program with `text` in one cell. */
  replaceCell(cellIndex: number, text: string): Program {
    const load = (index: number): ICell =>
      index === cellIndex ? this.parse(text, index) : this.getCell(index);
    return new Program(
      this.texts.with(cellIndex, text),
      load,
      this.parse,
      this.libraryFacts,
      this.project
    );
  }

  getCell(cellIndex: number): ICell {
    let cell = this.cells[cellIndex];
    if (!cell) {
      cell = this.cells[cellIndex] = this.load(cellIndex);
      this.cellIndexes.set(cell.module, cellIndex);
    }
    return cell;
  }

  /** Returns the program of the imported file that `module` belongs to, or else this one. */
  getOwner(module: IModule): Program {
    return this.project?.findFile(module)?.program ?? this;
  }

  getCellIndex(module: IModule): number {
    return this.cellIndexes.get(module)!;
  }

  listCellsMentioning(pattern: string | RegExp): ICell[] {
    const mentions = (text: string): boolean =>
      typeof pattern === 'string' ? text.includes(pattern) : pattern.test(text);
    return this.texts
      .map((text, cellIndex) => mentions(text) && this.getCell(cellIndex))
      .filter(cell => !!cell);
  }

  /** The point at which `node` starts. */
  getPoint(module: IModule, node: Node): IProgramPoint {
    const statement = getStatement(node);
    const scope = this.getIndex(module).scopes.get(statement)!;
    return { module, statement, scope, offset: node.from };
  }

  getIndex(module: IModule): IModuleIndex {
    const owner = this.getOwner(module);
    return owner.getCell(owner.getCellIndex(module)).index;
  }

  getOccurrence(module: IModule, name: IName): IOccurrence {
    return this.getIndex(module).occurrences.get(name)!;
  }

  getVariable(module: IModule, name: IName): IVariable {
    const variable = this.getIndex(module).variables.get(name)!;
    return variable.scope.parent
      ? variable
      : this.getOwner(module).getGlobal(name.id, variable.scope);
  }

  /** The variable that `name` would mean if it were written in `scope`. */
  resolveName(name: string, scope: IScope): IVariable {
    return (
      findOwningScope(scope, name)?.variables.get(name) ??
      this.getOwner(scope.module).getGlobal(name, scope)
    );
  }

  /** Negative if `left` comes first in the program. */
  comparePoints(
    left: Pick<IProgramPoint, 'module' | 'offset'>,
    right: Pick<IProgramPoint, 'module' | 'offset'>
  ): number {
    return left.module === right.module
      ? left.offset - right.offset
      : this.getCellIndex(left.module) - this.getCellIndex(right.module);
  }

  private getGlobal(name: string, scope: IScope): IVariable {
    let variable = this.globals.get(name);
    if (!variable) {
      const perCell = this.listCellsMentioning(name)
        .map(cell => cell.index.globals.variables.get(name))
        .filter(cellVariable => !!cellVariable);
      while (scope.parent) {
        scope = scope.parent;
      }
      variable = {
        name,
        scope,
        bindings: flattenLists(perCell.map(({ bindings }) => bindings)),
        reads: flattenLists(perCell.map(({ reads }) => reads))
      };
      this.globals.set(name, variable);
    }
    return variable;
  }
}

/** Whether the text of any cell matches `pattern`, which must be a constant. */
export const programMentions = memoizeQuery((program: Program, pattern: RegExp): boolean =>
  program.texts.some(text => pattern.test(text))
);
