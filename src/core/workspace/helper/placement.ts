/** Where the class or its import goes in a script or a cell. Edits refer to the cell's source. */
import { isMarimoCell } from '../../semantic/marimo';
import { STANDARD_MODULES } from '../../semantic/standard-library';
import type { IModule, IName, Statement } from '../../syntax/ast';
import type { EmbeddedCode } from '../../syntax/embedded-code';
import type { IEdit } from '../../text/edits';
import { findLineEnd, matchAt } from '../../text/lines';
import { contains } from '../../text/ranges';
import { indentCode, matchLineEnds } from './copies';
import { HELPER_NAME, HELPER_SOURCE } from './template';

const HOST_HEADER = /^#(?:!|.*\bcoding[:=]| (?:Databricks|Fabric) notebook source)/;

const DATABRICKS_MARKER = '# COMMAND ----------';
const FABRIC_MARKER = '# CELL ********************';
const FABRIC_METADATA = `# METADATA ********************

# META {
# META   "language": "python",
# META   "language_group": "synapse_pyspark"
# META }`;

/** Returns the edit that defines the class above the offset `use` of `module`. */
export function placeClass(
  module: IModule,
  embedded: EmbeddedCode,
  source: string,
  use: number
): IEdit {
  const { text } = module;
  const marker = findCellMarker(module, use);
  const preambleEnd = findPreambleEnd(module, 0);
  const insert = (offset: number, code: string): IEdit => {
    // A new cell is plain Python, also above a `# MAGIC` cell.
    const mapped = embedded.mapRange({ from: offset, to: offset }).from;
    const from = getLineStart(source, mapped);
    return { from, to: from, text: matchLineEnds(code, source) };
  };
  if (marker !== undefined && marker >= preambleEnd) {
    return insert(marker, formatCell(text.slice(marker, findLineEnd(text, marker))));
  } else if (
    /^# Databricks notebook source/.test(text) &&
    embedded.hasPrefixes &&
    marker === undefined
  ) {
    const start = getNextLineStart(text, 0);
    if (/^\s*(?:#.*\s*)*%/.test(text.slice(start))) {
      return insert(start, `${HELPER_SOURCE}\n\n${DATABRICKS_MARKER}\n\n`);
    }
  }
  const next = skipBlankLines(text, preambleEnd);
  const previous = text.slice(0, preambleEnd).trimEnd();
  const isAfterCode =
    previous !== '' && !HOST_HEADER.test(previous.slice(getLineStart(previous, previous.length)));
  // Otherwise isort would merge the imports of the class into those of the file.
  const split = listPreamble(module, 0).some(statement => isImport(text, statement))
    ? '# isort: split\n\n'
    : '';
  const code = `${isAfterCode ? '\n' : ''}${split}${HELPER_SOURCE}\n\n\n`;
  return embedded.mapEdit({ from: preambleEnd, to: next, text: matchLineEnds(code, text) });
}

/** Returns the edit that imports the class, among the leading imports of the cell with `use`. */
export function placeImport(
  module: IModule,
  embedded: EmbeddedCode,
  use: number,
  moduleName: string,
  isFirstParty: (name: string) => boolean
): IEdit {
  const { text } = module;
  const marker = findCellMarker(module, use);
  const start = marker === undefined ? 0 : getNextLineStart(text, marker);
  const getSection = (name: string): number => {
    const [head] = name.split('.');
    const isOwn = head === moduleName.split('.')[0] || isFirstParty(head);
    return head === '__future__'
      ? 0
      : head === ''
        ? 4
        : STANDARD_MODULES.has(head)
          ? 1
          : isOwn
            ? 3
            : 2;
  };
  const section = getSection(moduleName);
  const imports = listPreamble(module, start)
    .filter(statement => isImport(text, statement))
    .map(statement => {
      const [, keyword, name] = /^(from|import)[\s\\]*([^\s,;\\]+)/.exec(
        text.slice(statement.from, statement.to)
      )!;
      const order = getSection(name) - section;
      // isort puts `import x` before `from x import y`, and outer relative imports before inner ones.
      const isEarlier = keyword === 'import' || name.toLowerCase() < moduleName.toLowerCase();
      return {
        statement,
        isSameSection: order === 0,
        precedes: order < 0 || (order === 0 && isEarlier)
      };
    });
  const line = `from ${moduleName} import ${HELPER_NAME}\n`;
  const insert = (from: number, code: string): IEdit =>
    embedded.mapEdit({ from, to: from, text: matchLineEnds(code, text) });
  const previous = imports.findLast(({ precedes }) => precedes);
  const next = imports.at(previous ? imports.indexOf(previous) + 1 : 0);
  if (next && !previous?.isSameSection && (next.isSameSection || !previous)) {
    return insert(getLineStart(text, next.statement.from), next.isSameSection ? line : `${line}\n`);
  } else if (previous) {
    return insert(
      getNextLineStart(text, previous.statement.to),
      previous.isSameSection ? line : `\n${line}`
    );
  }
  const end = findPreambleEnd(module, start);
  const from = skipBlankLines(text, end);
  const hasDocstring = listPreamble(module, start).some(statement => isDocstring(statement));
  const isBeforeDefinition = /^(?:def|class|async|@)\b|^@/.test(text.slice(from, from + 6));
  return insert(
    from,
    `${hasDocstring && from === end ? '\n' : ''}${line}\n${isBeforeDefinition ? '\n' : ''}`
  );
}

/** Returns the edits that put `code` into a marimo notebook, and pass the class to the cells of `uses`. */
export function placeInMarimo(
  module: IModule,
  uses: readonly IName[],
  code: string | undefined
): IEdit[] {
  const { text, root } = module;
  const owners = [
    ...new Set(uses.map(use => root.body.find(statement => contains(statement, use))!))
  ];
  const cells = owners
    .filter(owner => owner.kind === 'function')
    .filter(owner => isMarimoCell(module, owner));
  const insert = (from: number, added: string): IEdit => ({
    from,
    to: from,
    text: matchLineEnds(added, text)
  });
  const setup = root.body
    .filter(statement => statement.kind === 'with')
    .find(statement => /^with \w+\.setup\b/.test(text.slice(statement.from, statement.body.from)));
  const firstCell = root.body.find(statement =>
    /^@\w+\.(?:cell|function|class_definition)\b/.test(
      text.slice(getDefinitionStart(text, statement), statement.to)
    )
  )!;
  const app = /^@(\w+)/.exec(text.slice(getDefinitionStart(text, firstCell)))![1];
  const indent = /:[ \t]*\r?\n([ \t]+)\S/.exec(text)?.[1] ?? '    ';
  const body = indentCode(code ?? '', indent);
  if (setup) {
    return code ? [insert(getLineStart(text, setup.body.from), `${body}\n\n`)] : [];
  } else if (cells.length < owners.length) {
    // A top-level function sees only the names of the setup cell.
    return code
      ? [insert(getDefinitionStart(text, firstCell), `with ${app}.setup:\n${body}\n\n\n`)]
      : [];
  }
  const cell = `@${app}.cell(hide_code=True)\ndef _():\n${body}\n\n${indent}return (${HELPER_NAME},)\n\n\n`;
  const parameters = cells
    .filter(owner => !owner.parameters.some(({ name }) => name.id === HELPER_NAME))
    .map(({ name, parameters }) => {
      const next = parameters.find(parameter => parameter.name.id > HELPER_NAME)?.name;
      const last = parameters.at(-1);
      return next
        ? insert(next.from, `${HELPER_NAME}, `)
        : last
          ? insert((last.annotation ?? last.name).to, `, ${HELPER_NAME}`)
          : insert(text.indexOf('(', name.to) + 1, HELPER_NAME);
    });
  return [...(code ? [insert(getDefinitionStart(text, cells[0]), cell)] : []), ...parameters];
}

/** Returns the start of the statement's line, or of its first decorator's. */
function getDefinitionStart(text: string, statement: Statement): number {
  const [decorator] = 'decorators' in statement ? statement.decorators : [];
  return getLineStart(text, (decorator ?? statement).from);
}

/** Returns the last marker above `use` that starts a cell between top-level statements. */
function findCellMarker({ cellMarkers, root, text }: IModule, use: number): number | undefined {
  return cellMarkers.findLast(
    marker =>
      marker < use &&
      !/^# ?METADATA/.test(text.slice(marker, marker + 10)) &&
      !root.body.some(({ from, to }) => from < marker && marker < to)
  );
}

/** Formats a cell with the class, in the style of the cell marker `marker`. */
function formatCell(marker: string): string {
  if (marker.includes('COMMAND -')) {
    return `${DATABRICKS_MARKER}\n\n${HELPER_SOURCE}\n\n\n`;
  } else if (marker.includes('*****')) {
    return `${FABRIC_MARKER}\n\n${HELPER_SOURCE}\n\n\n${FABRIC_METADATA}\n\n`;
  }
  const line = marker.includes('In[') ? '# In[ ]:\n\n' : /^# ?(?:%%|<codecell>)/.exec(marker)?.[0];
  return `${line ?? '# %%'}\n${HELPER_SOURCE}\n\n\n`;
}

/** Returns the cell magic, the docstring and the imports with which the code from `start` begins. */
function listPreamble({ root, text }: IModule, start: number): Statement[] {
  const statements = root.body.filter(statement => statement.from >= start);
  const count = statements.findIndex((statement, index) => {
    const isHeader =
      index === 0 &&
      (isDocstring(statement) ||
        /^%(?:%|python\b)/.test(text.slice(statement.from, statement.from + 8)));
    const next = statements[index + 1];
    const sharesLine = next && !isImport(text, next) && next.from < findLineEnd(text, statement.to);
    return sharesLine || !(isHeader || isImport(text, statement));
  });
  return count < 0 ? statements : statements.slice(0, count);
}

/** Returns the start of the line after the preamble, or after the comments that head the file. */
function findPreambleEnd(module: IModule, start: number): number {
  const { text } = module;
  const last = listPreamble(module, start).at(-1);
  if (last) {
    return getNextLineStart(text, last.to);
  }
  let [end, offset] = [start, start];
  // A comment directly above a statement belongs to it, unless it must be the first line.
  while (/^(?:#|\r?\n)/.test(text.slice(offset, offset + 2))) {
    const line = text.slice(offset, findLineEnd(text, offset));
    if (module.cellMarkers.includes(offset) && offset > start && !line.includes('METADATA')) {
      break;
    }
    offset = getNextLineStart(text, offset);
    const isFixed =
      HOST_HEADER.test(line) ||
      module.cellMarkers.includes(offset - line.length - 1) ||
      line.startsWith('# DBTITLE');
    end = isFixed || line.trim() === '' ? offset : end;
  }
  return end;
}

/** The parser does not count a `__future__` import as an import statement. */
function isImport(text: string, { kind, from }: Statement): boolean {
  return kind === 'import' || !!matchAt(/from\s+__future__\b/y, text, from);
}

function isDocstring(statement: Statement): boolean {
  return statement.kind === 'expression' && statement.value.kind === 'string';
}

function getLineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

function getNextLineStart(text: string, offset: number): number {
  return Math.min(text.length, findLineEnd(text, offset) + 1);
}

export function skipBlankLines(text: string, offset: number): number {
  return offset + matchAt(/(?:[ \t]*\r?\n)*/y, text, offset)![0].length;
}
