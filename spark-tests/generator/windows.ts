/** Window expressions. Most sort keys have ties, so the order of Window operators is visible. */
import type { ProgramBuilder } from './builder';
import { generatePath, GLOBAL_SCOPE, type IScope } from './names';
import type { ColumnType } from './schema';

/** The variables that hold a program's windows, for reuse in alternating order. */
const definedWindows = new WeakMap<ProgramBuilder, string[]>();

export function generateWindowCall(
  builder: ProgramBuilder,
  scope: IScope,
  type: ColumnType
): string {
  const { random } = builder;
  const path = generatePath(builder, scope, type);
  const integerWeight = type === 'integer' ? 1 : 0;
  const call = random.oneOf(
    [3, () => `F.${random.pick(['lag', 'lead', 'first', 'last'])}(${path})`],
    [1, () => `F.${random.pick(['min', 'max'])}(${path})`],
    [3 * integerWeight, () => 'F.row_number()'],
    [integerWeight, () => random.pick(['F.rank()', 'F.dense_rank()', 'F.ntile(2)'])],
    [2 * integerWeight, () => `F.${random.pick(['sum', 'count'])}(${path})`]
  );
  return `${call}.over(${generateWindow(builder, scope)})`;
}

/** An ordered window, which every window function accepts. */
export function generateWindow(builder: ProgramBuilder, scope: IScope): string {
  const { random } = builder;
  const windows = definedWindows.get(builder) ?? [];
  definedWindows.set(builder, windows);
  const defineWindow = () => {
    windows.push(builder.defineVariable('window', generateSpecification(builder, GLOBAL_SCOPE)));
    return windows.at(-1)!;
  };
  const defineOpaqueWindow = () =>
    builder.defineObject('window', generateSpecification(builder, GLOBAL_SCOPE), 'WindowSpec');
  return random.oneOf(
    [windows.length < 2 ? 6 : 0.5, defineWindow],
    [windows.length * 4, () => random.pick(windows)],
    [1, defineOpaqueWindow],
    [2, () => generateSpecification(builder, scope)]
  );
}

function generateSpecification(builder: ProgramBuilder, scope: IScope): string {
  const { random } = builder;
  const generateKey = () =>
    random.chance(0.7)
      ? `"${random.pick(['shop', 'version', 'price', 'active'])}"`
      : generatePath(builder, scope, builder.pickType());
  const partition = random.chance(0.4) ? `.partitionBy(${generateKey()})` : '';
  const order = random.chance(0.3) ? `F.desc(${generateKey()})` : generateKey();
  return `Window${partition}.orderBy(${order})`;
}
