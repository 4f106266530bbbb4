/** The state of a program under construction, and the origins that its values can have. */
import { formatAnnotation, formatLiteral } from './python';
import type { Random } from './random';
import { generateSchema, type ColumnType, type ISchema } from './schema';

/**
 * Raises the weights of features that interact, which independent draws would rarely combine.
 * `pushdown` has operations that raise on a row that a downstream filter removes.
 */
export type Profile = 'general' | 'catalog' | 'sql' | 'windows' | 'udfs' | 'pushdown' | 'files';

/** A line that changes after the analysis: an edited flag, or an overridden parameter. */
export interface IOverride {
  readonly analyzedLine: string;
  readonly executedLine: string;
}

/** A parameter of the function under construction, and the argument that its caller passes. */
export interface IParameter {
  readonly name: string;
  readonly annotation: string;
  readonly argument: string;
  readonly defaultValue?: string;
}

export class ProgramBuilder {
  readonly schema: ISchema;
  /** Lines of the cell that is tagged `parameters`. */
  readonly parameterLines: string[] = [];
  /** Statements of the cell above the main cell. */
  readonly definitions: string[] = [];
  readonly inputs: Record<string, unknown> = {};
  /** Source of the modules and `%run` notebooks, which the analysis cannot read. */
  readonly modules: Record<string, string> = {};
  readonly overrides: IOverride[] = [];
  /** Prefixes of the column names that are computed from rows. */
  readonly dataNamePrefixes: string[] = [];
  private parameters: IParameter[] | undefined;
  private readonly identifierCounts = new Map<string, number>();

  constructor(
    readonly random: Random,
    readonly profile: Profile,
    readonly sparkMajor: number
  ) {
    this.schema = generateSchema(random);
  }

  /** Returns `weight` under one of `profiles`, and `defaultWeight` otherwise. */
  getWeight(profiles: readonly Profile[], weight: number, defaultWeight: number): number {
    return profiles.includes(this.profile) ? weight : defaultWeight;
  }

  createIdentifier(stem: string): string {
    const count = (this.identifierCounts.get(stem) ?? 0) + 1;
    this.identifierCounts.set(stem, count);
    return count === 1 ? stem : `${stem}_${count}`;
  }

  /** Assigns `source` to a new variable in the definitions cell, and returns the variable. */
  defineVariable(stem: string, source: string): string {
    const name = this.createIdentifier(stem);
    this.definitions.push(`${name} = ${source}`);
    return name;
  }

  /** Returns source for a run-time value that the analysis cannot see. */
  defineInput(stem: string, value: unknown): string {
    const key = this.createIdentifier(`${stem}_key`);
    this.inputs[key] = value;
    return `inputs["${key}"]`;
  }

  /** Binds `name`, which `source` defines, through an import or `%run`. */
  defineExternal(name: string, source: string): string {
    const module = this.defineModule(source);
    this.definitions.push(
      this.random.oneOf(
        [4, () => `from ${module} import ${name}`],
        [1, () => `from ${module} import *`],
        [1, () => `%run ./${module}`]
      )
    );
    return name;
  }

  /** Binds a Column, a window or a UDF: in the definitions, in a module, or as a parameter. */
  defineObject(stem: string, source: string, annotation: string): string {
    const name = this.createIdentifier(stem);
    const defineLocal = () => {
      this.definitions.push(`${name} = ${source}`);
      return name;
    };
    return this.random.oneOf(
      [10, defineLocal],
      [1, () => this.defineExternal(name, `${name} = ${source}`)],
      [this.parameters ? 3 : 0, () => this.addParameter({ name, annotation, argument: source })]
    );
  }

  /** Returns source for a JSON value. A second call of `generate` gives a stale default. */
  defineValue(stem: string, generate: () => unknown): string {
    const value = generate();
    const literal = formatLiteral(value);
    const defineParameter = () =>
      this.addParameter({
        name: this.createIdentifier(stem),
        annotation: formatAnnotation(value),
        argument: this.random.chance(0.5) ? literal : this.defineInput(stem, value),
        defaultValue: this.random.chance(0.3) ? formatLiteral(generate()) : undefined
      });
    return this.random.oneOf(
      [6, () => literal],
      [5, () => this.defineVariable(stem, literal)],
      [2, () => this.defineInput(stem, value)],
      [2, () => this.defineVariable(stem, this.defineInput(stem, value))],
      [3, () => this.defineOverriddenValue(stem, value, generate())],
      [this.parameters ? 18 : 0, defineParameter]
    );
  }

  /** Returns a branch condition on a flag. Usually the flag is edited after the analysis. */
  defineFlagCondition(): string {
    const [stem, test, ...values] = this.random.pick([
      ['env', ' == "prod"', '"dev"', '"prod"'],
      ['mask_values', '', 'False', 'True'],
      ['level', ' > 1', '0', '2'],
      ['extra_step', ' is not None', 'None', '"on"']
    ]);
    const name = this.createIdentifier(stem);
    const [analyzedLine, executedLine] = this.random.sample(values, 2).map(v => `${name} = ${v}`);
    this.definitions.push(analyzedLine);
    if (this.random.chance(0.7)) {
      this.overrides.push({ analyzedLine, executedLine });
    }
    return name + test;
  }

  /** Runs `generateBody`, and returns the parameters that it added to the enclosing function. */
  collectParameters(generateBody: () => string[]): { body: string[]; parameters: IParameter[] } {
    const parameters: IParameter[] = (this.parameters = []);
    const body = generateBody();
    this.parameters = undefined;
    return { body, parameters };
  }

  pickType(): ColumnType {
    return this.random.chance(0.6) ? 'integer' : 'text';
  }

  pickColumn(type: ColumnType): string {
    const name = this.random.pick(this.schema.columns[type]);
    return this.random.chance(0.06) ? swapCase(name) : name;
  }

  /** Usually distinct names in random order. Sometimes a name repeats, or the list is empty. */
  pickColumns(type: ColumnType): string[] {
    const { random } = this;
    return random.oneOf(
      [20, () => random.sample(this.schema.columns[type], random.between(2, 4))],
      [6, () => random.array(2, 4, () => this.pickColumn(type))],
      [0.7, () => []]
    );
  }

  private addParameter(parameter: IParameter): string {
    this.parameters!.push(parameter);
    return parameter.name;
  }

  private defineModule(source: string): string {
    const module = this.createIdentifier('shared_code');
    this.modules[module] = `from pyspark.sql import Window, functions as F\n${source}`;
    return module;
  }

  private defineOverriddenValue(stem: string, value: unknown, staleValue: unknown): string {
    const name = this.createIdentifier(stem);
    const analyzedLine = `${name} = ${formatLiteral(staleValue)}`;
    const executedLine = `${name} = ${formatLiteral(value)}`;
    if (this.random.chance(0.4)) {
      this.parameterLines.push(analyzedLine);
      this.overrides.push({ analyzedLine, executedLine });
      return name;
    }
    const statement = this.random.oneOf(
      [1, () => `globals().update(${this.defineInput('overrides', { [name]: value })})`],
      [1, () => `exec(${this.defineInput('settings', executedLine)})`],
      [1, () => `%run ./${this.defineModule(executedLine)}`],
      [1, () => `from ${this.defineModule(executedLine)} import *`],
      [1, () => `if ${this.defineInput('is_full_load', true)}:\n    ${executedLine}`],
      [1, () => `def load_${name}():\n    global ${name}\n    ${executedLine}\nload_${name}()`]
    );
    this.definitions.push(analyzedLine, statement);
    return name;
  }
}

function swapCase(name: string): string {
  const isAscii = /^[ -~]*$/.test(name);
  return !isAscii ? name : name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
}
