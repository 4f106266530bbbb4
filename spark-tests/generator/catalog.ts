/** Calls of any PySpark function or Column method, from the templates in `calls.json`. */
import type { ProgramBuilder } from './builder';
import catalog from './calls.json';
import { generatePath, generateRead, type IScope } from './names';
import { IMMUTABLE_COLUMNS, type ColumnType } from './schema';
import { generateWindow } from './windows';

type CallTemplate = (typeof catalog.calls)[number];

/** `<T>` is a Column of type T, and `<T?>` is that Column or its name. */
const SLOT = new RegExp(`<(window|${Object.keys(IMMUTABLE_COLUMNS).join('|')})(\\?)?>`, 'g');

const TEMPLATE_GROUPS = [...Map.groupBy(catalog.calls, ({ name }) => name).values()];

/** Selects a function uniformly, and converts its result to `type`. */
export function generateCatalogCall(
  builder: ProgramBuilder,
  scope: IScope,
  type: ColumnType
): string {
  const { random } = builder;
  const groups = TEMPLATE_GROUPS.filter(([first]) => first.sparkMajor <= builder.sparkMajor);
  const template = random.pick(random.pick(groups));
  const call = template.context.replace('{}', () => formatCall(template, random.chance(0.12)));
  // `col` and `column` accept only a name.
  const prefersNames = () => /^col(umn)?$/.test(template.name) || random.chance(0.6);
  const source = call.replace(SLOT, (_, slotType: string, acceptsName?: string) =>
    fillSlot(builder, scope, slotType, acceptsName !== undefined && prefersNames())
  );
  return convertResult(source, template, type);
}

function formatCall(template: CallTemplate, prefersKeywords: boolean): string {
  const { name, keywords } = template;
  if (name.startsWith('Column.')) {
    const [receiver, ...rest] = template.arguments;
    return `${receiver}${name.slice('Column'.length)}(${rest.join(', ')})`;
  }
  const formatted =
    prefersKeywords && keywords.length
      ? template.arguments.map((argument, index) => `${keywords[index]}=${argument}`).reverse()
      : template.arguments;
  return `F.${name}(${formatted.join(', ')})`;
}

function fillSlot(builder: ProgramBuilder, scope: IScope, type: string, byName: boolean): string {
  if (type === 'window') {
    return generateWindow(builder, scope);
  }
  if (type === 'integer' || type === 'text') {
    return (byName ? generatePath : generateRead)(builder, scope, type);
  }
  // Most numeric functions take any number, and only mutable columns can expose a missed read.
  if (type === 'double' && builder.random.chance(0.5)) {
    return `${generateRead(builder, scope, 'integer')}.cast("double")`;
  }
  const name = `"${builder.random.pick(IMMUTABLE_COLUMNS[type])}"`;
  return byName ? name : `F.col(${name})`;
}

function convertResult(source: string, template: CallTemplate, type: ColumnType): string {
  // Spark rejects a generator that is nested in an expression.
  if (template.name.includes('explode') || template.name === 'stack') {
    return source;
  }
  if (template.isVolatile) {
    return `${source}.isNull().cast("${type === 'text' ? 'string' : 'int'}")`;
  }
  if (type === 'text') {
    return template.type === 'text' ? source : `${source}.cast("string")`;
  }
  // Small positive values are valid as lengths, indexes and divisors in later operations.
  return `(F.abs(F.hash(${source}.cast("string")) % 9) + 1)`;
}
