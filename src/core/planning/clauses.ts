/** Sees a loop as the clauses of a comprehension, where it is one in all but syntax. */
import { memoizeQuery } from '../collections';
import { isLazilyEvaluated } from '../semantic/escape-analysis';
import type { Program } from '../semantic/program';
import { programMentions } from '../semantic/program';
import { findReachingDefinitions, isDeferred } from '../semantic/reaching-definitions';
import type { IVariable } from '../semantic/scopes';
import { findReflectiveUses, listOpaqueMentions } from '../semantic/unseen-code';
import type { IBlock, Node, Statement } from '../syntax/ast';
import { isKeyword, listDescendants, listTargetLeaves } from '../syntax/walk';
import { contains } from '../text/ranges';
import type { Clause, ILoopContext } from './plan';

const REFLECTION = /\b(eval|exec|globals|locals|vars)\(/;

/** Undefined unless the loop holds only inner loops, filters and, innermost, all of its operations. */
export function matchClauses(context: ILoopContext): Clause[] | undefined {
  const { program, module, loop, sites } = context;
  const steps = new Set<Statement>(sites.map(site => site.statement));
  const clauses: Clause[] = [];
  let body: readonly Statement[] = [loop];
  while (!body.every(statement => steps.has(statement))) {
    const [first, ...rest] = body;
    const arms =
      first.kind === 'if' && !first.subject
        ? first.arms.filter(arm => arm.test || !isEmpty(arm.body))
        : [];
    const arm = arms.length === 1 ? arms[0] : undefined;
    if (first.kind === 'for' && rest.length === 0 && !first.otherwise && !first.isAsync) {
      clauses.push({ loop: first });
      body = first.body.body;
    } else if (arm && (rest.length === 0 || onlyContinues(arm.body))) {
      clauses.push({ test: arm.test!, isNegated: rest.length > 0 });
      body = rest.length > 0 ? rest : arm.body.body;
    } else if (arms.length === 2 && !arms[1].test && rest.length === 0 && isEmpty(arms[0].body)) {
      clauses.push({ test: arms[0].test!, isNegated: true });
      body = arms[1].body.body;
    } else {
      return undefined;
    }
  }
  const targets = clauses.flatMap(clause =>
    'loop' in clause
      ? listTargetLeaves(clause.loop.target).map(leaf => ({ leaf, owner: clause.loop }))
      : []
  );
  const staysLocal = targets.every(
    ({ leaf, owner }) =>
      leaf.kind === 'name' &&
      !findOutlivedLoops(program, program.getVariable(module, leaf)).has(owner)
  );
  const isMovable =
    !listDescendants(loop).some(needsItsScope) &&
    !module.cellMarkers.some(offset => loop.from < offset && offset < loop.to);
  return staysLocal && isMovable ? clauses : undefined;
}

function onlyContinues({ body }: IBlock): boolean {
  return body.length === 1 && isKeyword(body[0], 'continue');
}

function isEmpty({ body }: IBlock): boolean {
  return body.every(statement => isKeyword(statement, 'pass'));
}

function needsItsScope(node: Node): boolean {
  return (
    node.kind === 'walrus' ||
    (node.kind === 'other' && /yield|await/.test(node.type)) ||
    (node.kind === 'name' && node.id === 'super')
  );
}

/** The loops whose value of the variable can be seen outside their bodies, or after their pass. */
const findOutlivedLoops = memoizeQuery(
  (program: Program, variable: IVariable): ReadonlySet<Node> => {
    const isAlwaysVisible =
      programMentions(program, REFLECTION) ||
      listOpaqueMentions(program, variable).length > 0 ||
      findReflectiveUses(program, variable).length > 0 ||
      variable.bindings.some(binding => binding.scope !== variable.scope && binding.scope.parent) ||
      variable.reads.some(read => isDeferred(variable, read) || isLazilyEvaluated(read.node));
    const evaluated = isAlwaysVisible
      ? variable.bindings
      : variable.reads.flatMap(read =>
          findReachingDefinitions(program, variable, read).bindings.filter(
            ({ binder, module }) =>
              binder.kind === 'for' && !(module === read.module && contains(binder.body, read.node))
          )
        );
    return new Set(evaluated.map(binding => binding.binder));
  }
);
