/** PySpark, as the interpreter and the semantic analysis see it. */
import { createWordSet } from '../collections';
import { ComplexityError } from '../interpreter/call-stack';
import { BUILTINS } from '../interpreter/externals';
import { Interpreter } from '../interpreter/interpreter';
import type { ILibrary } from '../interpreter/library';
import type {
  IArguments,
  ICallContext,
  IOrigin,
  IUnknownValue,
  Value
} from '../interpreter/values';
import {
  createUnknown,
  deriveId,
  isExpressionObject,
  isPlain,
  listArguments
} from '../interpreter/values';
import type { ILibraryFacts, Program } from '../semantic/program';
import type { Expr, ICall, IModule, Loop } from '../syntax/ast';
import { getMethodName, getStatement } from '../syntax/walk';
import { combineColumns } from './columns';
import { followsJoin } from './duplicate-columns';
import { isSparkFrame } from './frame-inference';
import { hasMemberTrait, listMembers } from './frame-members';
import type { DuplicatePolicy } from './frames';
import { Frame } from './frames';
import { callSparkFunction, Udf } from './functions';
import { listKnownColumns } from './known-columns';
import { getColumnMethodSignature, getFunctionSignature } from './signatures';

export const FUNCTIONS_MODULE = 'pyspark.sql.functions';

/** One spelling for each of the ways to import a PySpark name. */
function normalizePath(path: string): string {
  return path
    .replace(/^pyspark\.sql\.connect\./, 'pyspark.sql.')
    .replace(/^pyspark\.sql\.functions\.builtin\./, `${FUNCTIONS_MODULE}.`)
    .replace(/^pyspark\.sql\.(window\.|functions\.)?Window\b/, 'pyspark.sql.Window');
}

const USUAL_ALIASES = createWordSet('F f sf SF fn func funcs functions psf');

/** The aliases that included code is not expected to bind to anything else. */
const UNAMBIGUOUS_ALIASES = createWordSet('F sf SF psf');

const WINDOW = 'pyspark.sql.Window';
/** Besides the actions, these give plain data on any object that has them. */
const DATA_METHODS = createWordSet('collect toPandas approxQuantile asDict simpleString typeName');

export const SPARK_FACTS: ILibraryFacts = {
  knownModules: /^(pyspark|math|typing|datetime|awsglue\.transforms|delta\.tables)\b/,
  readOnlyFunctions: createWordSet(
    'array struct concat concat_ws coalesce greatest least create_map lit VectorAssembler'
  ),
  readOnlyMethods: new Set([
    ...listMembers('takesNames'),
    'partitionBy',
    'isin',
    'fill',
    'createDataFrame'
  ])
};

export class SparkLibrary implements ILibrary {
  constructor(
    private readonly program: Program,
    private readonly mayHaveDuplicates: DuplicatePolicy = ({ module, node }) =>
      followsJoin(program, module, node)
  ) {}

  createFrame(id?: string): Frame {
    // The provenance of a frame is not traced into an imported file.
    const { program } = this;
    const isOwn = ({ module }: IOrigin): boolean => program.getOwner(module) === program;
    return new Frame(
      {
        mayHaveDuplicates: origin => !isOwn(origin) || this.mayHaveDuplicates(origin),
        listKnownColumns: origin => (isOwn(origin) ? this.listKnownColumns(origin) : undefined)
      },
      id
    );
  }

  /** A `for` evaluates its iterable once, before its body can reassign the frame. */
  private listKnownColumns({ module, node }: IOrigin): readonly string[] | undefined {
    const statement = node && getStatement(node);
    return (
      statement &&
      listKnownColumns(this.program, module, node, statement.kind === 'for' ? statement : undefined)
    );
  }

  resolveExternal(importPath: string): Value | undefined {
    const path = normalizePath(importPath);
    if (/^pyspark\.sql\.Window\.(unbounded\w+|currentRow)$/.test(path)) {
      return createUnknown('plain', path);
    }
    return path.startsWith('pyspark.')
      ? { kind: 'external', path, isFunction: path.startsWith(`${FUNCTIONS_MODULE}.`) }
      : undefined;
  }

  resolveUnbound(name: string, followsInclude: boolean): Value | undefined {
    const isAmbiguous =
      isSparkFunction(name) || (USUAL_ALIASES.has(name) && !UNAMBIGUOUS_ALIASES.has(name));
    if (followsInclude && isAmbiguous) {
      return createUnknown('any', `global:${name}`);
    } else if (isSparkFunction(name)) {
      return BUILTINS.has(name) ? undefined : this.resolveStarImport(FUNCTIONS_MODULE, name);
    } else if (USUAL_ALIASES.has(name) || name === 'Window') {
      return this.resolveExternal(name === 'Window' ? WINDOW : FUNCTIONS_MODULE);
    }
    return /^[A-Z][A-Za-z]+Type$/.test(name)
      ? this.resolveExternal(`pyspark.sql.types.${name}`)
      : undefined;
  }

  resolveStarImport(modulePath: string, name: string): Value | undefined {
    return isSparkFunction(name) && normalizePath(`${modulePath}.`) === `${FUNCTIONS_MODULE}.`
      ? this.resolveExternal(`${FUNCTIONS_MODULE}.${name}`)
      : undefined;
  }

  callExternal(path: string, args: IArguments, context: ICallContext): Value | undefined {
    const name = path.slice(path.lastIndexOf('.') + 1);
    const owner = path.slice(0, -name.length - 1);
    const values = listArguments(args);
    if (owner === FUNCTIONS_MODULE) {
      return callSparkFunction(name, args, context);
    } else if (path === WINDOW || owner === WINDOW) {
      const window = combineColumns('Window', []);
      return path === WINDOW ? window : window.callMethod(name, args, context);
    } else if (!path.startsWith('pyspark.sql.types.') || values.some(isExpressionObject)) {
      return undefined;
    }
    const className = name.endsWith('Type') ? name : undefined;
    return { ...createUnknown('plain', deriveId(path, values)), className };
  }

  callMethod(receiver: Value, name: string, { origin }: ICallContext): Value | undefined {
    const { callee } = origin.node as ICall;
    const owner = callee.kind === 'attribute' ? callee.object : undefined;
    if (name === 'register' && owner?.kind === 'attribute' && owner.name === 'udf') {
      return new Udf();
    } else if (isSparkOnlyTransform(name) || (name === 'select' && !isPlain(receiver))) {
      return this.createFrame();
    }
    return receiver.kind === 'unknown' && !isPlain(receiver) && DATA_METHODS.has(name)
      ? createUnknown('plain')
      : undefined;
  }

  resolveType(path: string): (() => Value) | undefined {
    return /^pyspark\.sql\.types\.\w*(Type|Field)$/.test(path)
      ? () => createUnknown('plain')
      : undefined;
  }

  isExpressionMethod(name: string): boolean {
    return !!getColumnMethodSignature(name);
  }

  /** Frames are built from one another without end, and their operations are not needed here. */
  summarizeCall(call: ICall): Value | undefined {
    return isSparkOnlyTransform(getMethodName(call) ?? '') ? this.createFrame() : undefined;
  }

  inferObject({ id }: IUnknownValue, { module, node }: IOrigin): Value | undefined {
    return isSparkFrame(this.program, module, node) ? this.createFrame(id) : undefined;
  }

  applyDecorator(decorator: Value): Value | undefined {
    const isFactory = decorator.kind === 'external' && /^pyspark\..*udf$/.test(decorator.path);
    return decorator instanceof Udf ? decorator : isFactory ? new Udf() : undefined;
  }
}

export function createSparkInterpreter(
  program: Program,
  module: IModule,
  loop?: Loop
): Interpreter {
  return new Interpreter(program, module, new SparkLibrary(program), { loop });
}

function isSparkFunction(name: string): boolean {
  return name === 'udf' || name === 'pandas_udf' || getFunctionSignature(name) !== undefined;
}

function isSparkOnlyTransform(name: string): boolean {
  return (
    hasMemberTrait(name, 'sparkOnly') &&
    hasMemberTrait(name, 'transforms') &&
    !hasMemberTrait(name, 'rowsOnly')
  );
}

/** The value of `node` from the bindings that reach it, other than those of `loop`. */
export function evaluateOutside(program: Program, module: IModule, node: Expr, loop?: Loop): Value {
  try {
    return createSparkInterpreter(program, module, loop).evaluate(node);
  } catch (error) {
    if (error instanceof ComplexityError) {
      return createUnknown();
    }
    throw error;
  }
}
