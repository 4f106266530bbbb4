/** Follows a frame into a function of the program that it is passed to. */
import { isPure } from '../interpreter/purity';
import type { IContext } from '../lowering/context';
import type { FrameUse } from '../pyspark/frame-uses';
import { classifyFrameUse } from '../pyspark/frame-uses';
import { resolveFunction } from '../semantic/callers';
import { isLazilyEvaluated } from '../semantic/escape-analysis';
import { isDeferred } from '../semantic/reaching-definitions';
import { findReflectiveUses } from '../semantic/unseen-code';
import { bindArguments, listParameterNames } from '../syntax/arguments';
import type { Expr } from '../syntax/ast';
import { listDescendants } from '../syntax/walk';

/** `describe(df, name)`, where the function only asks the frame for the type or the presence of `name`. */
export function classifyArgumentUse(
  { program, module }: IContext,
  frame: Expr
): FrameUse | undefined {
  const call = frame.parent;
  const definition =
    call?.kind === 'call' ? resolveFunction(program, module, call.callee) : undefined;
  if (call?.kind !== 'call' || !definition || definition.node.parameters.some(({ star }) => star)) {
    return undefined;
  }
  const { node: callee, module: calleeModule } = definition;
  const args = bindArguments(call, listParameterNames(callee));
  const parameters = callee.parameters.map(({ name }) => program.getVariable(calleeModule, name));
  const parameter = parameters[args.indexOf(frame)];
  const lookups = (parameter?.reads ?? []).map(({ node, scope }) => {
    const use = classifyFrameUse(node);
    const key =
      'name' in use && use.name.kind === 'name'
        ? program.getVariable(calleeModule, use.name)
        : undefined;
    const isDirect =
      key?.bindings.length === 1 &&
      !isDeferred(parameter, { ...program.getPoint(calleeModule, node), scope }) &&
      !isLazilyEvaluated(node);
    return { kind: use.kind, name: isDirect ? args[parameters.indexOf(key)] : undefined };
  });
  const name = lookups[0]?.name;
  const isTransparent =
    !!parameter &&
    findReflectiveUses(program, parameter).length === 0 &&
    !listDescendants(callee.body).some(node => node.kind === 'other');
  return name && isPure(name) && isTransparent && lookups.every(lookup => lookup.name === name)
    ? { kind: lookups.every(({ kind }) => kind === 'type') ? 'type' : 'search', node: call, name }
    : undefined;
}
