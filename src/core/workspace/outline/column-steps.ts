/** Describes what the calls of a chain do to a frame's column names. */
import { hasMemberTrait } from '../../pyspark/frame-members';
import { bindArguments } from '../../syntax/arguments';
import type { Expr } from '../../syntax/ast';
import { getLiteralText } from '../../syntax/walk';
import type { IChainCall } from './chains';
import type { ColumnStep } from './types';

export function listColumnSteps({ method, call }: IChainCall): ColumnStep[] {
  const values = call.args.map(({ value }) => value);
  switch (method) {
    case 'withColumn':
      return [createAddition(bindArguments(call, ['colName'])[0])];
    case 'withColumns':
      return listPairs(values[0]).map(([name]) => createAddition(name));
    case 'withColumnRenamed':
      return [createRename(bindArguments(call, ['existing', 'new']))];
    case 'withColumnsRenamed':
      return listPairs(values[0]).map(createRename);
    case 'drop':
      return values
        .map(getLiteralText)
        .map(name => (name === undefined ? { kind: 'unknown' } : { kind: 'remove', name }));
  }
  const names = values.map(getLiteralText).filter(name => name !== undefined);
  if (hasMemberTrait(method, 'listsColumns')) {
    return [names.includes('*') ? { kind: 'addUnknown' } : { kind: 'select', names }];
  }
  if (
    method === 'na' ||
    method === 'groupBy' ||
    method === 'groupby' ||
    hasMemberTrait(method, 'addsNoColumn')
  ) {
    return [];
  }
  return [{ kind: hasMemberTrait(method, 'joins') ? 'addUnknown' : 'unknown' }];
}

/** Returns the keys and values of a dict display. An entry of any other form has neither. */
function listPairs(dict: Expr | undefined): (Expr | undefined)[][] {
  const items = dict?.kind === 'collection' ? dict.items : [dict];
  return items.map(item => (item?.kind === 'pair' ? [item.key, item.value] : []));
}

function createAddition(literal: Expr | undefined): ColumnStep {
  const name = getLiteralText(literal);
  return name === undefined ? { kind: 'addUnknown' } : { kind: 'add', name };
}

function createRename(literals: readonly (Expr | undefined)[]): ColumnStep {
  const [name, newName] = literals.map(getLiteralText);
  return name === undefined || newName === undefined
    ? { kind: 'unknown' }
    : { kind: 'rename', name, newName };
}
