/** The tests that a guard is made of, and which of them make others redundant. */
import type { Expr, IModule } from '../syntax/ast';

/** A value that a guard tests. */
export type Subject =
  | { readonly kind: 'literal'; readonly text: string }
  | { readonly kind: 'variable'; readonly name: string }
  | { readonly kind: 'expression'; readonly node: Expr; readonly module: IModule }
  /** An argument of the operation, evaluated once into a variable before the guard. */
  | { readonly kind: 'hoisted'; readonly node: Expr }
  | { readonly kind: 'concatenation'; readonly parts: readonly Subject[] }
  | { readonly kind: 'stringified'; readonly value: Subject };

export interface IPendingName {
  readonly subject: Subject;
  /** Whether it may be between backticks, which are not part of the name. */
  readonly mayBeQuoted?: boolean;
}

/** Each of these may make the subject read a column other than the one that it spells. */
type ShapeTest = 'isNotString' | 'isColumn' | 'isNotIdentifier' | 'isDotted';

export type Predicate =
  /** One of the names is in the batch, compared whole and without regard to case. */
  | { readonly kind: 'isPending'; readonly names: readonly IPendingName[] }
  | { readonly kind: ShapeTest; readonly subject: Subject };

/** The shape tests first, since `isNotString` protects the rest, and then one `isPending`. */
export function simplifyPredicates(predicates: readonly Predicate[]): Predicate[] {
  const tests = predicates.filter(predicate => predicate.kind !== 'isPending');
  const isTested = (kind: ShapeTest, subject: Subject): boolean =>
    tests.some(test => test.kind === kind && isSameSubject(test.subject, subject));
  const shapeTests = tests.filter(
    (test, index) =>
      tests.findIndex(
        other => other.kind === test.kind && isSameSubject(other.subject, test.subject)
      ) === index &&
      !(test.kind === 'isDotted' && isTested('isNotIdentifier', test.subject)) &&
      !(test.kind === 'isColumn' && isTested('isNotString', test.subject))
  );
  const pending = predicates.flatMap(predicate =>
    predicate.kind === 'isPending' ? predicate.names : []
  );
  const names = pending
    .filter(
      (name, index) =>
        pending.findIndex(other => isSameSubject(other.subject, name.subject)) === index
    )
    .map(({ subject }) => ({
      subject,
      mayBeQuoted:
        !isTested('isNotIdentifier', subject) &&
        pending.some(other => other.mayBeQuoted && isSameSubject(other.subject, subject))
    }));
  return [
    ...shapeTests.filter(test => test.kind === 'isNotString'),
    ...(names.length > 0 ? [{ kind: 'isPending', names } as const] : []),
    ...shapeTests.filter(test => test.kind !== 'isNotString')
  ];
}

export function listSubjects(predicates: readonly Predicate[]): Subject[] {
  return predicates.flatMap(predicate =>
    predicate.kind === 'isPending' ? predicate.names.map(name => name.subject) : [predicate.subject]
  );
}

/** The arguments that must be in a variable before the check runs. */
export function listHoistedArguments(predicates: readonly Predicate[]): Expr[] {
  const listIn = (subject: Subject): Expr[] =>
    subject.kind === 'stringified'
      ? listIn(subject.value)
      : subject.kind === 'hoisted'
        ? [subject.node]
        : [];
  return listSubjects(predicates).flatMap(listIn);
}

function isSameSubject(left: Subject, right: Subject): boolean {
  return getSubjectKey(left) === getSubjectKey(right);
}

export function getSubjectKey(subject: Subject): string {
  switch (subject.kind) {
    case 'literal':
      return JSON.stringify(subject.text.replaceAll('(', ' ('));
    case 'variable':
      return subject.name;
    case 'expression':
      return subject.module.text.slice(subject.node.from, subject.node.to);
    case 'hoisted':
      return `@${subject.node.from}`;
    case 'concatenation':
      return subject.parts.map(getSubjectKey).join('+');
    case 'stringified':
      return `str(${getSubjectKey(subject.value)})`;
  }
}
