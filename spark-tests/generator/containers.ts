/** The code around a construct: the module, a function, a class or an object that holds the frame. */
import type { IParameter, ProgramBuilder } from './builder';
import { generateConstruct } from './constructs';
import { generateCommonExpression, generateConstant } from './expressions';
import { generateNameList } from './iteration';
import { GLOBAL_SCOPE, type IScope } from './names';
import { indentLines } from './python';
import type { ColumnType } from './schema';

/** Top-level statements that update `df`. */
export function generateContainer(builder: ProgramBuilder): string[] {
  const generateHolder = (holder: string, frame: string) => [
    `holder = ${holder}`,
    ...generateConstruct(builder, createScope(frame)),
    `df = ${frame}`
  ];
  const generalWeight = builder.getWeight(['general'], 1, 0.2);
  return builder.random.oneOf(
    [14, () => generateConstruct(builder, createScope('df'))],
    [9, () => generateFunction(builder)],
    [4 * generalWeight, () => generateStatelessClass(builder)],
    [4 * generalWeight, () => generateStatefulClass(builder)],
    [0.5, () => generateHolder('SimpleNamespace(df=df)', 'holder.df')],
    [0.5, () => generateHolder('{"sales": df}', 'holder["sales"]')],
    [generalWeight, () => generateHolder(`${defineHistoryClass(builder)}(df)`, 'holder.df')],
    [0.5 * generalWeight, () => generateWrapperLoop(builder)]
  );
}

function createScope(frame: string): IScope {
  return { ...GLOBAL_SCOPE, frame };
}

function generateFunction(builder: ProgramBuilder): string[] {
  const { random } = builder;
  const name = builder.createIdentifier('prepare_sales');
  const frame = random.pick(['df', 'df', 'sales']);
  const { body, parameters } = builder.collectParameters(() =>
    generateConstruct(builder, createScope(frame))
  );
  const callArguments = formatArguments(['df'], parameters);
  const call = random.oneOf(
    [5, () => `${name}(${callArguments})`],
    [2, () => `df.transform(${formatArguments([name], parameters)})`],
    [1, () => `df.transform(lambda df: ${name}(${callArguments}))`]
  );
  return [
    ...formatFunction(builder, name, [frame], parameters, [...body, `return ${frame}`]),
    `df = ${call}`
  ];
}

/** A class whose Column methods a subclass overrides, in this cell or in another module. */
function generateStatelessClass(builder: ProgramBuilder): string[] {
  const { random } = builder;
  const className = builder.createIdentifier('Pricing');
  const methods: string[] = [];
  const overrides: string[] = [];
  const defineMethod = (type: ColumnType) => {
    const name = builder.createIdentifier('get_default');
    const header = `def ${name}(self):`;
    methods.push(header, `    return F.lit(${generateConstant(builder, GLOBAL_SCOPE, type)})`);
    overrides.push(header, `    return ${generateCommonExpression(builder, GLOBAL_SCOPE, type)}`);
    return `self.${name}()`;
  };
  const { body, parameters } = builder.collectParameters(() =>
    generateConstruct(builder, { ...createScope('df'), defineMethod })
  );
  const formatSubclass = (base: string) => [
    `class Regional(${base}):`,
    ...indentLines(overrides.length ? overrides : ['pass'])
  ];
  const defineExternalSubclass = () => {
    const factory = builder.createIdentifier('create_plugin');
    const lines = [
      `def ${factory}(base):`,
      ...indentLines([...formatSubclass('base'), 'return Regional()'])
    ];
    return [`pricing = ${builder.defineExternal(factory, lines.join('\n'))}(${className})`];
  };
  return [
    `class ${className}:`,
    ...indentLines(methods),
    ...indentLines(
      formatFunction(builder, 'apply', ['self', 'df'], parameters, [...body, 'return df'])
    ),
    ...random.oneOf(
      [1, () => [`pricing = ${className}()`]],
      [1, () => [...formatSubclass(className), 'pricing = Regional()']],
      [2, defineExternalSubclass]
    ),
    `df = pricing.apply(${formatArguments(['df'], parameters)})`
  ];
}

/** A class that updates `self.df`. A caller that catches an error observes the partial update. */
function generateStatefulClass(builder: ProgramBuilder): string[] {
  const { random } = builder;
  const className = builder.createIdentifier('Cleaner');
  const isCaught = random.chance(0.4);
  const generateFailingLoop = () => [
    `for c in ${generateNameList(builder, 'self.df', 'text')} + ["optional_note"]:`,
    `    self.df = self.df.withColumn(c, F.${random.pick(['trim', 'upper'])}(c))`
  ];
  const { body, parameters } = builder.collectParameters(() =>
    isCaught && random.chance(0.6)
      ? generateFailingLoop()
      : generateConstruct(builder, createScope('self.df'))
  );
  const call = `cleaner.clean(${formatArguments([], parameters)})`;
  return [
    `class ${className}:`,
    ...indentLines([
      `def __init__(self, df${random.pick(['', ': DataFrame'])}):`,
      '    self.df = df'
    ]),
    ...indentLines(formatFunction(builder, 'clean', ['self'], parameters, body)),
    `cleaner = ${className}(df)`,
    ...(isCaught ? ['try:', `    ${call}`, 'except Exception:', '    print("skipped")'] : [call]),
    'df = cleaner.df'
  ];
}

/** Defines a class in which each assignment to `df` has a side effect. */
function defineHistoryClass(builder: ProgramBuilder): string {
  const name = builder.createIdentifier('History');
  const property = `    @property
    def df(self):
        return self._df
    @df.setter
    def df(self, value):
        log.append(len(value.columns))
        self._df = value`;
  const hook = `    def __setattr__(self, name, value):
        log.append(name)
        super().__setattr__(name, value)`;
  builder.definitions.push(`class ${name}:
    def __init__(self, df):
        self.df = df
${builder.random.pick([property, property, hook])}`);
  return name;
}

/** A loop over an object that has `withColumn` but is not a DataFrame. */
function generateWrapperLoop(builder: ProgramBuilder): string[] {
  const name = builder.createIdentifier('Report');
  builder.definitions.push(`class ${name}:
    def __init__(self, df):
        self.df = df
    def withColumn(self, name, value):
        return ${name}(self.df.withColumn(name, value))`);
  return [
    `report = ${name}(df)`,
    `for c in ${generateNameList(builder, 'df', 'integer')}:`,
    '    report = report.withColumn(c + "_total", F.lit(0))',
    'df = report.df'
  ];
}

function formatFunction(
  { random }: ProgramBuilder,
  name: string,
  positionalNames: readonly string[],
  parameters: readonly IParameter[],
  body: readonly string[]
): string[] {
  const isAnnotated = random.chance(0.5);
  const declarations = [
    ...positionalNames.map(each => (isAnnotated && each !== 'self' ? `${each}: DataFrame` : each)),
    ...parameters
      .toSorted((a, b) => Number(!!a.defaultValue) - Number(!!b.defaultValue))
      .map(({ name, annotation, defaultValue }) =>
        [isAnnotated ? `${name}: ${annotation}` : name, defaultValue]
          .filter(Boolean)
          .join(isAnnotated ? ' = ' : '=')
      )
  ];
  return [`def ${name}(${declarations.join(', ')}):`, ...indentLines(body)];
}

function formatArguments(positional: readonly string[], parameters: readonly IParameter[]): string {
  return [...positional, ...parameters.map(({ name, argument }) => `${name}=${argument}`)].join(
    ', '
  );
}
