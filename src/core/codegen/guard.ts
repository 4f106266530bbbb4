/** Writes the `if` line of a guard. */
import type { IPendingName, Predicate, Subject } from '../planning/guard-predicates';
import type { ILoopContext } from '../planning/plan';
import type { OperationKind } from '../pyspark/call-sites';
import type { Expr } from '../syntax/ast';
import type { SourceText } from '../syntax/source-text';
import { getOuterRange, isPrimary } from '../syntax/source-text';

export class GuardPrinter {
  /** `hoisted` has the variable of each argument that is evaluated before the check. */
  constructor(
    private readonly context: ILoopContext,
    private readonly hoisted: ReadonlyMap<Expr, string> = new Map()
  ) {}

  /** `formatPending` gives the test for a list of names in lower case. */
  formatTests(
    predicates: readonly Predicate[],
    formatPending: (names: readonly string[]) => string
  ): string[] {
    return predicates.map(predicate => {
      if (predicate.kind === 'isPending') {
        return formatPending(predicate.names.map(name => this.formatLowered(name)));
      }
      const code = this.formatSubject(predicate.subject);
      switch (predicate.kind) {
        case 'isNotString':
          return `not isinstance(${code}, str)`;
        // Before Spark 4, a Column of Spark Connect is no instance of `pyspark.sql.Column`.
        case 'isColumn':
          return `hasattr(${code}, ${this.quote('alias')})`;
        case 'isNotIdentifier':
          return `not ${code}.isidentifier()`;
        case 'isDotted':
          return `${this.quote('.')} in ${this.formatSubject(omitDotlessLiterals(predicate.subject))}`;
      }
    });
  }

  /** Code that can take a `.lower()`. */
  formatSubject(subject: Subject): string {
    switch (subject.kind) {
      case 'literal':
        return this.quote(subject.text);
      case 'variable':
        return subject.name;
      case 'hoisted':
        return this.hoisted.get(subject.node)!;
      case 'concatenation':
        return `(${subject.parts.map(part => this.formatSubject(part)).join(' + ')})`;
      case 'stringified':
        return `str(${this.formatSubject(subject.value)})`;
      case 'expression': {
        const { node, module } = subject;
        const { from, to } = getOuterRange(node);
        const code = module.text.slice(from, to);
        return isPrimary(node) && !code.includes('\n')
          ? code
          : `(${module.text.slice(node.from, node.to)})`;
      }
    }
  }

  private formatLowered({ subject, mayBeQuoted }: IPendingName): string {
    if (subject.kind === 'literal') {
      return this.quote(subject.text.toLowerCase());
    }
    const code = this.formatSubject(subject).replace(/\.lower\(\)$/, '');
    return `${code}${mayBeQuoted ? `.strip(${this.quote('`')})` : ''}.lower()`;
  }

  private quote(text: string): string {
    return this.context.source.formatString(text, this.context.loop);
  }
}

/** Reduces `name + "_2"` to `name`, which contains a dot in the same cases. */
function omitDotlessLiterals(subject: Subject): Subject {
  const parts =
    subject.kind === 'concatenation'
      ? subject.parts.filter(part => part.kind !== 'literal' || part.text.includes('.'))
      : [];
  return parts.length === 1 ? parts[0] : subject;
}

/** `if <required> and (a or b):`, wrapped to the line length. */
export function formatCondition(
  source: SourceText,
  required: string | undefined,
  tests: readonly string[],
  indent: string,
  unit: string
): string {
  const anyTest = tests.join(' or ');
  const start = required ? `${required} and ` : '';
  const line = `if ${start}${required && tests.length > 1 ? `(${anyTest})` : anyTest}:`;
  const inner = indent + unit;
  const wrapped = source.fitsLine(inner + anyTest) ? anyTest : tests.join(`\n${inner}or `);
  return source.fitsLine(indent + line) ? line : `if ${start}(\n${inner}${wrapped}\n${indent}):`;
}

const PENDING_COMMENTS: Readonly<Record<OperationKind, string>> = {
  columns: 'One withColumns call cannot read its own results, so apply them first.',
  rename: 'One call cannot chain renames (a to b, b to c), so apply them first.',
  drop: 'Apply the pending drops before their columns are looked up.'
};

/** One line for each test, which tells a reviewer what it protects against. */
export function formatGuardComments(
  kind: OperationKind,
  predicates: readonly Predicate[]
): string[] {
  const comments = {
    isPending: PENDING_COMMENTS[kind],
    isDotted: 'A dotted name may read a field of a struct that is still pending.',
    isColumn: 'An operand that is a Column may read any pending column.',
    isNotString: 'Anything but a name may read any pending column.',
    isNotIdentifier: 'A name that is not an identifier may read any pending column.'
  };
  return [...new Set(predicates.map(predicate => `# ${comments[predicate.kind]}`))];
}
