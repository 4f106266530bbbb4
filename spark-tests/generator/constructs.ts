/** The constructs that the rules report: loops, `reduce` and chains. */
import type { ProgramBuilder } from './builder';
import { generateCommonExpression, generateExpression } from './expressions';
import { generateLoopHeader, generateNameList } from './iteration';
import { addNames, createLiteralName, generateWriteName, type IScope } from './names';
import { indentLines } from './python';
import {
  generateBody,
  generateCall,
  generateCondition,
  generateFrameUse,
  generateWithColumn,
  type Method
} from './statements';

/** Statements that update `scope.frame`. */
export function generateConstruct(builder: ProgramBuilder, scope: IScope): string[] {
  const { random } = builder;
  const otherMethodWeight = builder.getWeight(['general'], 1, 0);
  const method = random.oneOf<Method>(
    [14, () => 'withColumn'],
    [3 * otherMethodWeight, () => 'withColumnRenamed'],
    [otherMethodWeight, () => 'drop']
  );
  const chainWeight = builder.getWeight(['pushdown', 'files', 'windows'], 40, 8);
  return random.oneOf(
    [16, () => generateForLoop(builder, scope, method)],
    [0.7, () => generateWhileLoop(builder, scope, method)],
    [1.5, () => generateReduce(builder, scope, method)],
    [method === 'withColumn' ? 1 : 0, () => generateAccumulator(builder, scope)],
    [chainWeight, () => generateChain(builder, scope, method)],
    [chainWeight / 10, () => generateLoopOverExpressions(builder, scope)]
  );
}

function generateForLoop(
  builder: ProgramBuilder,
  outer: IScope,
  method: Method,
  allowsNesting = true
): string[] {
  const { random } = builder;
  const { frame } = outer;
  const { variables, iterable, names, numbers, callArguments } = generateLoopHeader(builder, frame);
  const scope = { ...addNames(outer, ...names), numbers: [...outer.numbers, ...numbers] };
  const body = callArguments
    ? [`${frame} = ${frame}.withColumn(${callArguments})`]
    : allowsNesting && random.chance(0.04)
      ? generateForLoop(builder, scope, method, false)
      : generateBody(builder, scope, method, random.pick([1, 1, 1, 1, 2]));
  const laterUse = !callArguments && random.chance(0.04) ? [`print(${variables})`] : [];
  return [`for ${variables} in ${iterable}:`, ...indentLines(body), ...laterUse];
}

function generateWhileLoop(builder: ProgramBuilder, outer: IScope, method: Method): string[] {
  const type = builder.pickType();
  const body = generateBody(builder, addNames(outer, { source: 'head', type }), method, 1);
  return [
    `queue = list(${generateNameList(builder, outer.frame, type)})`,
    'while queue:',
    ...indentLines(['head = queue.pop(0)', ...body])
  ];
}

function generateReduce(builder: ProgramBuilder, outer: IScope, method: Method): string[] {
  const { frame } = outer;
  const type = builder.pickType();
  const scope = {
    ...addNames(outer, { source: 'key', type }),
    frame: builder.random.pick(['acc', 'acc', 'acc', frame])
  };
  const reducer = `lambda acc, key: acc${generateCall(builder, scope, method)}`;
  return [`${frame} = reduce(${reducer}, ${generateNameList(builder, frame, type)}, ${frame})`];
}

/** A column that is initialized and then updated in each iteration, which a rewrite may fold. */
function generateAccumulator(builder: ProgramBuilder, outer: IScope): string[] {
  const { random } = builder;
  const { frame } = outer;
  const scope = addNames(outer, { source: 'part', type: 'integer' });
  const term = generateCommonExpression(builder, scope, 'integer');
  const cast = random.pick(['', '', '.cast("decimal(10,2)")', '.cast("float")']);
  const initialize = `${frame} = ${frame}.withColumn("balance", F.lit(${random.pick(['0', '0.5'])}))`;
  const update = `${frame} = ${frame}.withColumn("balance", F.col("balance") + ${term}${cast})`;
  const parts = generateNameList(builder, frame, 'integer');
  return random.chance(0.6)
    ? [initialize, `for part in ${parts}:`, ...indentLines([update])]
    : [
        `for index, part in enumerate(${parts}):`,
        ...indentLines(['if index == 0:', ...indentLines([initialize]), update])
      ];
}

function generateChain(builder: ProgramBuilder, outer: IScope, method: Method): string[] {
  const { random } = builder;
  const isOneExpression = random.chance(0.5);
  const { frame } = outer;
  const length = random.between(3, 7);
  let scope = outer;
  const calls = Array.from({ length }, (_, index) => {
    if (method !== 'withColumn') {
      return generateCall(builder, scope, method);
    }
    const name = generateWriteName(builder, scope);
    // In one expression, `df["x"]` refers to the frame before the chain, and fails once replaced.
    const readScope = {
      ...scope,
      frame: isOneExpression && index ? '' : frame,
      names: random.chance(0.3) ? scope.names : []
    };
    scope = addNames(scope, name);
    return generateWithColumn(builder, readScope, name, index / length);
  });
  if (isOneExpression) {
    return [`${frame} = (`, ...indentLines([frame, ...calls]), ')'];
  }
  const statements = calls.map(call => `${frame} = ${frame}${call}`);
  const insertion = random.oneOf(
    [16, () => []],
    [1, () => generateFrameUse(builder, outer)],
    [1, () => ['# Derived columns']],
    [
      1,
      () => [
        `if ${generateCondition(builder, outer)}:`,
        `    ${frame} = ${frame}${generateCall(builder, outer, method)}`
      ]
    ]
  );
  return statements.toSpliced(random.between(1, length), 0, ...insertion);
}

/** A loop whose iterations have unrelated expressions, as the calls of a chain do. */
function generateLoopOverExpressions(builder: ProgramBuilder, scope: IScope): string[] {
  const { frame } = scope;
  const length = builder.random.between(2, 5);
  const entries = Array.from({ length }, (_, index) => {
    const type = builder.pickType();
    const name = builder.random.chance(0.5) ? builder.pickColumn(type) : `feature_${index}`;
    const value = generateExpression(builder, { ...scope, frame: '' }, type, index / length);
    return `(${createLiteralName(name, type).source}, ${value}),`;
  });
  return [
    'features = [',
    ...indentLines(entries),
    ']',
    'for feature_name, feature in features:',
    `    ${frame} = ${frame}.withColumn(feature_name, feature)`
  ];
}
