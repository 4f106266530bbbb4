/** Splits an expression into a frame and the DataFrame method calls that are chained on it. */
import { hasMemberTrait } from '../../pyspark/frame-members';
import type { Expr, ICall } from '../../syntax/ast';

export interface IChainCall {
  readonly method: string;
  readonly call: ICall;
}

export interface IChain {
  readonly start: Expr;
  /** In evaluation order. Each is on `na` or has the trait `extendsPlan`. */
  readonly calls: readonly IChainCall[];
}

export function parseChain(expr: Expr): IChain {
  const calls: IChainCall[] = [];
  while (expr.kind === 'call' && expr.callee.kind === 'attribute') {
    const { object, name } = expr.callee;
    const isNa = object.kind === 'attribute' && object.name === 'na';
    if (!isNa && !hasMemberTrait(name, 'extendsPlan')) {
      break;
    }
    calls.push({ method: isNa ? 'na' : name, call: expr });
    expr = isNa ? object.object : object;
  }
  return { start: expr, calls: calls.reverse() };
}
