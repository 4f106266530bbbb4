/** The variable that collects one stage's operations, and the code that applies it. */
import { OPERATIONS } from '../dependence/operations';
import type { ICallSite, OperationKind } from '../pyspark/call-sites';
import type { Expr } from '../syntax/ast';
import { isPrimary } from '../syntax/source-text';
import { getLiteralText } from '../syntax/walk';
import { isAnnotatedCode } from './annotations';
import type { ILoopWriter } from './writer';

export interface IBatch {
  readonly kind: OperationKind;
  readonly name: string;
  /** Before Spark 3.3, the variable for the frame's own columns in the `select`. */
  readonly kept?: string;
}

/** The names to try if the descriptor's `batchVariable` is taken. */
const ALTERNATIVE_NAMES: Partial<Record<OperationKind, readonly string[]>> = {
  columns: ['column_exprs', 'extra_columns', 'column_updates'],
  rename: ['new_names', 'column_renames'],
  drop: ['columns_to_drop', 'dropped_columns']
};

/** `sites` store into the batch. `stage` is its index among several batches of its kind. */
export function createBatch(
  writer: ILoopWriter,
  kind: OperationKind,
  sites: readonly ICallSite[],
  stage?: number
): IBatch {
  const { names, target, frame, sharesLoop } = writer;
  const kept =
    kind === 'columns' && !target.hasWithColumns ? names.allocate('kept', 'existing') : undefined;
  const prefix = sharesLoop ? (/[a-z]\w*(?=\W*$)/i.exec(frame)?.[0].concat('_') ?? '') : '';
  const { batchVariable } = OPERATIONS[kind];
  const affix = kind === 'columns' ? findCommonAffix(sites) : undefined;
  const specific = affix ? [`${affix}_columns`] : [];
  const candidates =
    stage === undefined
      ? [batchVariable, ...specific]
      : [
          ...specific,
          ...(stage > 0 && kind === 'columns' ? ['derived_columns'] : []),
          batchVariable
        ];
  const name = names.allocate(
    ...[...candidates, ...(ALTERNATIVE_NAMES[kind] ?? [])].map(candidate => prefix + candidate)
  );
  return { kind, name, kept };
}

/** Returns `log` if every site names its column like `c + "_log"` or `f"log_{c}"`. */
function findCommonAffix(sites: readonly ICallSite[]): string | undefined {
  const affixes = sites.map(({ args: [name] }) =>
    (name.kind === 'operation' ? name.operands : [name])
      .flatMap(node => (node.kind === 'string' ? node.parts : []))
      .flatMap(part =>
        typeof part === 'string' ? (part.toLowerCase().match(/[a-z\d]+/g) ?? []) : []
      )
      .join('_')
  );
  return new Set(affixes).size === 1 && /^[a-z]\w{1,15}$/.test(affixes[0]) ? affixes[0] : undefined;
}

/** Returns the start of the batch's first assignment, with an annotation in annotated code. */
export function formatDeclaration(writer: ILoopWriter, { kind, name }: IBatch): string {
  if (!isAnnotatedCode(writer)) {
    return `${name} = `;
  }
  const valueType = kind === 'columns' ? writer.importer.formatColumnType() : 'str';
  return `${name}: ${OPERATIONS[kind].collection === 'list' ? 'list[str]' : `dict[str, ${valueType}]`} = `;
}

export function formatEmptyValue({ kind }: IBatch): string {
  return OPERATIONS[kind].collection === 'list' ? '[]' : '{}';
}

export function formatBatchedCall({ kind, name }: IBatch): string {
  return `.${OPERATIONS[kind].batchMethod}(${OPERATIONS[kind].collection === 'list' ? '*' : ''}${name})`;
}

/** Code for every name that the batch touches. */
export function formatPendingNames({ kind, name }: IBatch): string {
  return kind === 'rename' ? `[*${name}, *${name}.values()]` : name;
}

/** The statements that apply the batches in order. */
export function formatApplication(
  context: ILoopWriter,
  batches: readonly IBatch[],
  isNonEmpty: (stage: number) => boolean,
  indent: string,
  unit: string
): string[] {
  const { frame, source, loop } = context;
  const lines: string[] = [];
  let canChain = false;
  for (const [stage, batch] of batches.entries()) {
    const { kind, name, kept } = batch;
    const call = formatBatchedCall(batch);
    if (kept) {
      const [mark, doubled] = ['`', '``'].map(text => source.formatString(text, loop));
      const key =
        ['k', 'key'].find(candidate => !new RegExp(`\\b${candidate}\\b`).test(frame)) ?? 'k_';
      const inner = `\n${indent}${unit}`;
      lines.push(
        `${kept} = [${inner}${name}.pop(${key}.lower(), ${frame}[${mark} + ${key}.replace(${mark}, ${doubled}) + ${mark}])${inner}for ${key} in ${frame}.columns\n${indent}]`,
        `${frame} = ${frame}.select(*${kept}, *${name}.values())`
      );
    } else if (!OPERATIONS[kind].acceptsEmptyBatch && !isNonEmpty(stage)) {
      lines.push(`if ${name}:`, `${unit}${frame} = ${frame}${call}`);
    } else if (canChain && source.fitsLine(indent + lines.at(-1) + call)) {
      lines[lines.length - 1] += call;
    } else {
      lines.push(`${frame} = ${frame}${call}`);
    }
    canChain = !kept && (OPERATIONS[kind].acceptsEmptyBatch || isNonEmpty(stage));
  }
  return lines;
}

/** In the `select` form a batch is keyed as Spark matches names, and its values carry them. */
export function formatSelectKey({ source }: ILoopWriter, name: Expr, code: string): string {
  const literal = getLiteralText(name);
  return literal !== undefined
    ? source.formatString(literal.toLowerCase(), name)
    : `${isPrimary(name) || /^\w+$/.test(code) ? code : `(${code})`}.lower()`;
}
