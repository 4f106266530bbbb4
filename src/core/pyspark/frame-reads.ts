/** Which columns the answer depends on, when code asks something of the frame. */
import { iterate, sampleItem } from '../interpreter/sequences';
import type { IOrigin, Value } from '../interpreter/values';
import { createText, isInteger, isString } from '../interpreter/values';
import type { Expr, ICall, IModule } from '../syntax/ast';
import { getMethodName } from '../syntax/walk';
import type { IColumnAccess } from './accesses';
import { referenceColumn, requireColumn, toColumn } from './columns';
import { hasMemberTrait } from './frame-members';
import type { FrameUse } from './frame-uses';

export interface IOperandValues {
  readonly evaluate: (node: Expr) => Value;
  readonly evaluateArguments: (call: ICall) => readonly Value[];
}

export function getFrameReads(
  use: FrameUse,
  module: IModule,
  values: IOperandValues
): readonly IColumnAccess[] {
  const { node } = use;
  const origin = { node, module };
  // With a number, a list or a condition, `df[x]` and `df.schema[x]` may see any column.
  const byName = (name: Value, reads: readonly IColumnAccess[]): readonly IColumnAccess[] =>
    isString(name) || name.kind === 'external' || (name.kind === 'unknown' && !isInteger(name))
      ? reads
      : [{ ...origin, kind: 'star', value: name }];
  switch (use.kind) {
    case 'action':
      return use.calls.flatMap(call =>
        values
          .evaluateArguments(call)
          .flatMap(value => getArgumentReads(getMethodName(call)!, value, origin))
      );
    case 'position':
      return [{ ...origin, kind: 'key', value: values.evaluate(node) }];
    case 'whole':
      return [];
    case 'has':
    case 'search':
      // `None in df.columns` is fine, so the name need not be a string.
      return [{ ...origin, kind: 'key', value: values.evaluate(use.name), isOptional: true }];
    case 'type': {
      const value = values.evaluate(use.name);
      // `df.schema[value]` also takes a position.
      const isSchema = node.kind === 'subscript' && node.object.kind === 'attribute';
      return byName(value, [
        { ...origin, kind: isSchema && !isString(value) ? 'anything' : 'key', value }
      ]);
    }
    case 'column': {
      const name =
        node.kind === 'subscript'
          ? values.evaluate(node.index)
          : createText(node.kind === 'attribute' ? node.name : '');
      return byName(name, toColumn(name, 'column', origin).reads);
    }
  }
}

function getArgumentReads(method: string, value: Value, origin: IOrigin): readonly IColumnAccess[] {
  const isFilter = method === 'filter' || method === 'where';
  if (value.kind === 'mapping') {
    // `agg({name: function})`
    const names = iterate(value);
    return (names.items ?? [sampleItem(names)]).flatMap(
      name => referenceColumn(name, origin).reads
    );
  } else if (isFilter && !isString(value)) {
    return requireColumn(value, origin).reads;
  }
  return toColumn(value, hasMemberTrait(method, 'takesSql') ? 'sql' : 'column', origin, true).reads;
}
