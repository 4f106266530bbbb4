/** Resolves calls of the program's own functions, in both directions. */
import type { Expr, ICall, IFunction, IModule } from '../syntax/ast';
import type { Program } from './program';
import { isDeferred } from './reaching-definitions';
import { findReflectiveUses, listIncludes, listOpaqueMentions } from './unseen-code';

const MAX_CALLERS = 20;

export interface IFunctionDefinition {
  readonly node: IFunction;
  readonly module: IModule;
}

/** The undecorated function that `name` always means, if nothing can replace it. */
export function resolveFunction(
  program: Program,
  module: IModule,
  name: Expr
): IFunctionDefinition | undefined {
  if (name.kind !== 'name') {
    return undefined;
  }
  const variable = program.getVariable(module, name);
  const [binding, ...others] = variable.bindings;
  if (binding?.binder.kind !== 'function' || binding.isParameter || others.length > 0) {
    return undefined;
  }
  const { binder } = binding;
  const mayBeReplaced =
    listOpaqueMentions(program, variable).length > 0 ||
    findReflectiveUses(program, variable).length > 0 ||
    (!variable.scope.parent &&
      listIncludes(program).some(
        include => program.comparePoints(binding, include) < 0 || isDeferred(variable, include)
      ));
  const isOrdinary =
    binder.decorators.length === 0 &&
    variable.scope.node.kind !== 'class' &&
    !binding.module.text.startsWith('async', binder.from);
  return isOrdinary && !mayBeReplaced ? { node: binder, module: binding.module } : undefined;
}

export interface ICallers {
  readonly calls: readonly { readonly call: ICall; readonly module: IModule }[];
  /** Whether the function is nested or `_private`, and nothing else can call it. */
  readonly isComplete: boolean;
}

/** The calls of the function by its name, up to a limit. */
export function findCallers(program: Program, module: IModule, { name }: IFunction): ICallers {
  const { scope, reads } = program.getVariable(module, name);
  const isPrivate =
    !!scope.parent || (name.id.startsWith('_') && program.getOwner(module) === program);
  const calls = reads
    .slice(0, MAX_CALLERS)
    .flatMap(({ node, module }) =>
      node.parent?.kind === 'call' &&
      node.parent.callee === node &&
      node.parent.args.every(({ value }) => value.kind !== 'starred')
        ? [{ call: node.parent, module }]
        : []
    );
  return {
    calls,
    isComplete:
      isPrivate &&
      calls.length === reads.length &&
      calls.length > 0 &&
      !!resolveFunction(program, module, name)
  };
}
