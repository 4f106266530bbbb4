/** Names PySpark's functions and types in generated code, and imports them where the program does not. */
import type { ILoopContext } from '../planning/plan';
import { findFunctionAlias } from '../pyspark/function-aliases';
import type { NameAllocator } from '../semantic/name-allocator';
import { listIncludes } from '../semantic/unseen-code';
import type { Expr, IAttribute, IImport } from '../syntax/ast';
import { isLoop, listDescendants } from '../syntax/walk';
import type { IEdit } from '../text/edits';
import { overlaps } from '../text/ranges';

const COLUMN_PATH = /^pyspark\.sql\.(?:column\.|functions\.)?Column$/;

export class Importer {
  private moduleAlias?: string;
  private columnType?: string;
  private readonly localNames: string[] = [];
  /** Edits to the imports at the top of the module. */
  readonly edits: IEdit[] = [];

  constructor(
    private readonly context: ILoopContext,
    private readonly names: NameAllocator
  ) {}

  /** Returns the lines that must precede the loop, once. */
  takeImports(): string[] {
    const lines = this.localNames.splice(0).map(name => `from pyspark.sql import ${name}`);
    return lines.length > 0 ? [...lines, ''] : [];
  }

  formatFunction(name: string): string {
    const { program, module, loop } = this.context;
    const { names } = this;
    const alias = findFunctionAlias(program, module, loop, name);
    if (!alias && !this.moduleAlias) {
      this.moduleAlias = names.allocate('F', 'sf');
      this.localNames.push(`functions as ${this.moduleAlias}`);
    }
    return alias ?? `${this.moduleAlias}.${name}`;
  }

  /** Returns the name of the class `Column`, for an annotation. */
  formatColumnType(): string {
    return (this.columnType ??= this.findColumnType() ?? this.importColumnType());
  }

  private findColumnType(): string | undefined {
    const { program, module, loop } = this.context;
    const { scope } = program.getPoint(module, loop);
    // Python evaluates the annotation of a variable unless it is local to a function.
    const isEvaluated = scope.node.kind !== 'function';
    const cellIndex = program.getCellIndex(module);
    return ['Column', 'SparkColumn'].find(name => {
      const { bindings } = program.resolveName(name, scope);
      return (
        bindings.length > 0 &&
        bindings.every(
          ({ binder, node, module: owner }) =>
            binder.kind === 'import' &&
            binder.names.some(({ local, path }) => local === node && COLUMN_PATH.test(path)) &&
            (!isEvaluated ||
              (binder.parent === owner.root &&
                (owner === module
                  ? binder.to < loop.from
                  : program.getCellIndex(owner) < cellIndex)))
        )
      );
    });
  }

  private importColumnType(): string {
    const { program, module, source, loop } = this.context;
    const { names } = this;
    const { scope } = program.getPoint(module, loop);
    const isUnused = (name: string): boolean => {
      const { bindings, reads } = program.resolveName(name, scope);
      return bindings.length + reads.length === 0 && names.isFree(name);
    };
    const formatAlias = (name: string): string => (name === 'Column' ? name : `Column as ${name}`);
    const imports = listIncludes(program).length > 0 ? [] : this.listLeadingSparkImports();
    const name = ['Column', 'SparkColumn'].find(isUnused);
    if (!name || imports.length === 0) {
      const localName = names.allocate('Column', 'SparkColumn');
      this.localNames.unshift(formatAlias(localName));
      return localName;
    }
    const fromImports = imports.filter(node => source.text.startsWith('from', node.from));
    const extensible = fromImports.find(node =>
      /^from pyspark\.sql import (?:\(\s*)?[A-Z]\w*\s*(?:[,)]|$)/.test(source.getText(node))
    );
    if (extensible && name === 'Column') {
      const [{ local }] = extensible.names;
      const separator = source.startsLine(local.from)
        ? `\n${source.getLineIndent(local.from)}`
        : ' ';
      this.edits.push(source.createInsertion(local.from, `Column,${separator}`));
    } else {
      const line = `from pyspark.sql import ${formatAlias(name)}`;
      const next = fromImports.find(node => source.text.startsWith('from pyspark.sql', node.from));
      this.edits.push(
        next
          ? source.createInsertion(next.from, `${line}\n`)
          : source.createInsertion(source.getLineEnd(imports.at(-1)!.to), `\n${line}`)
      );
    }
    return name;
  }

  /** Lowering changes no offset before the first loop, so these imports can be edited in any form. */
  private listLeadingSparkImports(): IImport[] {
    const { module, source } = this.context;
    const { body } = module.root;
    const end = body.findIndex(statement => listDescendants(statement).some(isLoop));
    return body
      .slice(0, end)
      .filter(statement => statement.kind === 'import')
      .filter(
        statement =>
          /^\w+ pyspark\b/.test(source.getText(statement)) &&
          source.getLineStart(statement.from) === statement.from &&
          !module.opaqueRegions.some(region => overlaps(region, statement))
      );
  }

  /** The edit that turns `df[name]` or `df.name` into `col(name)`. */
  unbindReference(node: Expr): IEdit {
    const { source, loop } = this.context;
    const name =
      node.kind === 'subscript'
        ? source.getText(node.index)
        : source.formatString((node as IAttribute).name, loop);
    return { from: node.from, to: node.to, text: `${this.formatFunction('col')}(${name})` };
  }
}
