/** Builds statements and blocks from the parser's untyped nodes. */
import { getLeadingIndent } from '../text/lines';
import type { IRange } from '../text/ranges';
import type { Expr, IBlock, IImport, IItem, IName, Statement } from './ast';
import type { ICstNode } from './build-expressions';
import {
  buildArguments,
  buildExpression,
  buildName,
  buildParameters,
  getField,
  listOperands
} from './build-expressions';

/** Adds to `errors` the indentation errors that the grammar accepts. */
export function buildBlock(cstNode: ICstNode, text: string, errors: IRange[]): IBlock {
  const body = listOperands(cstNode).map(child => buildStatement(child, text, errors));
  let expected: string | undefined;
  for (const statement of body) {
    const indent = getLeadingIndent(text, statement.from);
    expected ??= indent;
    if (
      indent !== undefined &&
      (indent !== expected || followsBackslash(text, statement.from - indent.length))
    ) {
      errors.push({ from: statement.from - indent.length - 1, to: statement.to });
    }
  }
  if (cstNode.type === 'module') {
    return { kind: 'block', from: cstNode.from, to: cstNode.to, body };
  }
  if (body.length === 0) {
    errors.push({ from: cstNode.from - 1, to: cstNode.to });
  }
  // The grammar includes a trailing comment in the block. The AST excludes it.
  return {
    kind: 'block',
    from: body[0]?.from ?? cstNode.from,
    to: body.at(-1)?.to ?? cstNode.to,
    body
  };
}

/** Such a line continues the previous one, so no statement can be inserted before it. */
function followsBackslash(text: string, lineStart: number): boolean {
  const previous = text.slice(text.lastIndexOf('\n', lineStart - 2) + 1, lineStart);
  return /^[^#]*\\\r?\n$/.test(previous);
}

function buildStatement(cstNode: ICstNode, text: string, errors: IRange[]): Statement {
  const { type, from, to } = cstNode;
  const buildField = (name: string, owner = cstNode): Expr =>
    buildExpression(getField(owner, name), text);
  const listClauses = (...types: string[]): ICstNode[] =>
    cstNode.children.filter(child => types.includes(child.type));
  const buildBody = (owner: ICstNode): IBlock =>
    buildBlock(
      owner.children.find(child => child.type === 'block') ?? {
        ...owner,
        from: owner.to,
        children: []
      },
      text,
      errors
    );
  switch (type) {
    case 'expression_statement':
      return buildSimple(cstNode, text);
    case 'import_statement':
    case 'import_from_statement':
      return buildImport(cstNode, text);
    case 'for_statement':
    case 'while_statement': {
      const body = buildBody(cstNode);
      const [otherwise] = listClauses('else_clause').map(buildBody);
      const loop = { from, to: (otherwise ?? body).to, body, otherwise };
      const isAsync = listClauses('async').length > 0;
      return type === 'for_statement'
        ? {
            kind: 'for',
            ...loop,
            target: buildField('left'),
            iterable: buildField('right'),
            isAsync
          }
        : { kind: 'while', ...loop, test: buildField('condition') };
    }
    case 'if_statement': {
      const arms = [cstNode, ...listClauses('elif_clause', 'else_clause')].map(arm => ({
        test: arm.type === 'else_clause' ? undefined : buildField('condition', arm),
        body: buildBody(arm)
      }));
      return { kind: 'if', from, to: arms.at(-1)!.body.to, arms };
    }
    case 'match_statement': {
      const arms = (getField(cstNode, 'body')?.children ?? []).map(arm => ({
        captures: listCaptures(arm, text),
        test: buildExpression(getField(arm, 'guard')?.children[0], text),
        body: buildBody(arm)
      }));
      return {
        kind: 'if',
        from,
        to: arms.at(-1)?.body.to ?? to,
        subject: buildField('subject'),
        arms
      };
    }
    case 'try_statement': {
      const body = buildBody(cstNode);
      const handlers = listClauses('except_clause').map(clause => ({
        ...buildItem(clause, text),
        body: buildBody(clause)
      }));
      const finalBlocks = listClauses('else_clause', 'finally_clause').map(buildBody);
      const last = finalBlocks.at(-1) ?? handlers.at(-1)?.body ?? body;
      return { kind: 'try', from, to: last.to, body, handlers, finalBlocks };
    }
    case 'with_statement': {
      const items = listClauses('with_clause').flatMap(clause =>
        clause.children.map(item => buildItem(item, text))
      );
      const body = buildBody(cstNode);
      return { kind: 'with', from, to: body.to, items, body };
    }
    case 'decorated_definition':
    case 'function_definition':
    case 'class_definition': {
      const definition = getField(cstNode, 'definition') ?? cstNode;
      const body = buildBody(definition);
      const common = {
        from,
        to: body.to,
        name: buildName(getField(definition, 'name') ?? { from, to: from }, text),
        decorators: listClauses('decorator').map(child => buildExpression(child.children[0], text)),
        body
      };
      const bases = buildArguments(getField(definition, 'superclasses'), text).map(
        base => base.value
      );
      const parameters = buildParameters(getField(definition, 'parameters'), text);
      return definition.type === 'class_definition'
        ? { kind: 'class', ...common, bases }
        : { kind: 'function', ...common, parameters };
    }
    default: {
      const operands = listOperands(cstNode).map(child => buildExpression(child, text));
      return { kind: 'simple', keyword: type.replace('_statement', ''), from, to, operands };
    }
  }
}

function buildSimple(cstNode: ICstNode, text: string): Statement {
  const { from, to } = cstNode;
  const [first] = cstNode.children;
  if (first?.type !== 'assignment' && first?.type !== 'augmented_assignment') {
    const tuple = { ...cstNode, type: 'expression_list' };
    const value = buildExpression(cstNode.children.length === 1 ? first : tuple, text);
    return { kind: 'expression', from, to, value };
  }
  const targets: Expr[] = [];
  let right: ICstNode | undefined = first;
  for (; right?.type.endsWith('assignment'); right = getField(right, 'right')) {
    targets.push(buildExpression(getField(right, 'left'), text));
  }
  if (!right) {
    return { kind: 'simple', keyword: 'declare', from, to, operands: [] };
  }
  const annotation = getField(first, 'type');
  return {
    kind: 'assign',
    from,
    to,
    targets,
    value: buildExpression(right, text),
    annotation: annotation && buildExpression(annotation, text),
    operator: first.type === 'assignment' ? undefined : getField(first, 'token')?.type.slice(0, -1)
  };
}

function buildImport(cstNode: ICstNode, text: string): IImport {
  const getDottedName = (name: ICstNode): string =>
    text.slice(name.from, name.to).replace(/[\s\\]/g, '');
  const moduleName = getField(cstNode, 'module_name');
  const module = moduleName && getDottedName(moduleName);
  const names = cstNode.children
    .filter(child => child.field === 'name')
    .map(child => {
      const alias = getField(child, 'alias');
      const imported = getDottedName(getField(child, 'name') ?? child);
      // `import a.b` binds `a`.
      const [head] = imported.split('.');
      return {
        local: buildName(alias ?? { from: child.from, to: child.from + head.length }, text),
        path: module ? `${module}.${imported}` : alias ? imported : head
      };
    });
  const isStar = cstNode.children.some(child => child.type === 'wildcard_import');
  return {
    kind: 'import',
    from: cstNode.from,
    to: cstNode.to,
    names,
    star: isStar ? module : undefined
  };
}

/** The `value as target` of a `with` item or an `except` clause. */
function buildItem(cstNode: ICstNode, text: string): IItem {
  const value = getField(cstNode, 'value');
  return value?.type === 'as_pattern'
    ? {
        value: buildExpression(value.children[0], text),
        target: buildExpression(getField(value, 'alias'), text)
      }
    : { value: value && buildExpression(value, text) };
}

function listCaptures(arm: ICstNode, text: string): IName[] {
  const nodes = arm.children.filter(child => child.type === 'case_pattern');
  for (const node of nodes) {
    nodes.push(...node.children);
  }
  return nodes
    .filter(node => node.type === 'identifier' || node.type === 'dotted_name')
    .map(node => buildName(node, text));
}
