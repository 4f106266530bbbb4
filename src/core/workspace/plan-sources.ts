/** Finds the statements that may have built a variable's plan, so that one cause gets one finding. */
import { RULE_IDS, RULE_METHODS } from '../rule-catalog';
import { isSuppressed } from '../rules/suppressions';
import type { Program } from '../semantic/program';
import type { IModule, Statement } from '../syntax/ast';
import { getMethodName, listDescendants, listEnclosingLoops, listNames } from '../syntax/walk';

/** A top-level statement of a cell. */
export interface IPlanSource {
  readonly cell: number;
  readonly statement: Statement;
}

/**
 * Returns the backward slice of the top-level statement at `offset`: the statements of `cell` whose
 * variables it reads, and the document's functions that those name.
 */
export function listPlanSources(program: Program, cell: number, offset: number): IPlanSource[] {
  const { module, index } = program.getCell(cell);
  const cellsByStatement = new Map<Statement, number>();
  const addStatement = (owner: IModule, position: number): void => {
    const statement = owner.root.body.find(({ from, to }) => from <= position && position < to);
    if (statement) {
      cellsByStatement.set(statement, program.getCellIndex(owner));
    }
  };
  addStatement(module, offset);
  // A map's iterator also visits the entries that the loop adds.
  for (const [statement, statementCell] of cellsByStatement) {
    const { occurrences, variables } = program.getCell(statementCell).index;
    const globalReads = listNames(statement).filter(name => {
      const variable = variables.get(name);
      return variable && !variable.scope.parent && variable.reads.includes(occurrences.get(name)!);
    });
    for (const name of new Set(globalReads.map(({ id }) => id))) {
      const { bindings } = program.resolveName(name, index.globals);
      const earlier = bindings.filter(
        binding =>
          statementCell === cell && binding.module === module && binding.node.from < statement.from
      );
      const lastUnconditional = earlier.findLastIndex(binding => !binding.statement.parent?.parent);
      for (const binding of [
        ...earlier.slice(Math.max(lastUnconditional, 0)),
        ...bindings.filter(({ binder }) => binder.kind === 'function')
      ]) {
        addStatement(binding.module, binding.node.from);
      }
    }
  }
  return Array.from(cellsByStatement, ([statement, cell]) => ({ cell, statement }));
}

/** Returns true if a comment suppresses a loop rule for one of its calls in `statement`. */
export function hasSuppressedLoop(program: Program, { cell, statement }: IPlanSource): boolean {
  const { module } = program.getCell(cell);
  const loopRules = RULE_IDS.filter(rule => rule.endsWith('-loop'));
  return listDescendants(statement).some(node => {
    const method = getMethodName(node);
    return loopRules.some(
      rule =>
        RULE_METHODS[rule].some(name => name === method) &&
        isSuppressed(
          program,
          module,
          rule,
          [node, ...listEnclosingLoops(node)].map(({ from }) => from)
        )
    );
  });
}
