/** The variables that a stretch of code assigns, and those among them that only count iterations. */
import { memoizeQuery } from '../collections';
import type { Program } from '../semantic/program';
import type { IVariable } from '../semantic/scopes';
import type { IBlock, IModule, IName, Loop, Statement } from '../syntax/ast';
import { isKeyword, listDescendants, listNames } from '../syntax/walk';
import { createCounter, createSymbolicSequence } from './sequences';
import type { ISequence, Value } from './values';
import { createUnknown, getKnownNumber, isInteger } from './values';

export function listAssignedVariables(
  program: Program,
  module: IModule,
  node: Statement | IBlock
): IVariable[] {
  return listAssignedNames(program, module, node).map(name => program.getVariable(module, name));
}

/** The values that each counter takes. They differ between iterations if it moves once in each. */
export function findCounters(
  program: Program,
  module: IModule,
  loop: Loop,
  startOf: (variable: IVariable) => Value
): Map<IVariable, ISequence> {
  const counters = new Map<IVariable, ISequence>();
  const skips = listDescendants(loop.body).some(node => isKeyword(node, 'continue'));
  const targets = Map.groupBy(listAssignedNames(program, module, loop.body), name =>
    program.getVariable(module, name)
  );
  for (const [variable, names] of targets) {
    const steps = names.map(getIncrement);
    const start = steps.includes(undefined) ? undefined : startOf(variable);
    if (start && isInteger(start)) {
      const movesOnce = names.length === 1 && !skips && names[0].parent!.parent === loop.body;
      counters.set(
        variable,
        movesOnce && steps[0]
          ? createCounter(getKnownNumber(start), steps[0])
          : createSymbolicSequence(() => createUnknown('integer'))
      );
    }
  }
  return counters;
}

const listAssignedNames = memoizeQuery(
  (program: Program, module: IModule, node: Statement | IBlock): IName[] =>
    listNames(node).filter(
      name => 'binder' in program.getOccurrence(module, name) || isUpdated(name)
    )
);

function isUpdated(name: IName): boolean {
  const { parent } = name;
  return parent?.kind === 'assign' && !!parent.operator && parent.targets[0] === name;
}

/** The `n` of `i += n` or `i = i + n`. */
function getIncrement({ parent, id }: IName): number | undefined {
  if (parent?.kind !== 'assign') {
    return undefined;
  }
  const { value } = parent;
  const isLonghand =
    !parent.operator &&
    value.kind === 'operation' &&
    value.operands[0].kind === 'name' &&
    value.operands[0].id === id;
  const [operator, amount] = isLonghand
    ? [value.operator, value.operands[1]]
    : [parent.operator, value];
  if (amount?.kind !== 'constant' || typeof amount.value !== 'number') {
    return undefined;
  }
  return operator === '+' ? amount.value : operator === '-' ? -amount.value : undefined;
}
