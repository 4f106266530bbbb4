/** Builds expressions from the parser's untyped nodes. */
import { createWordSet } from '../collections';
import type { IRange } from '../text/ranges';
import type { Expr, IArgument, IClause, IInterpolation, IName, IParameter } from './ast';

export interface ICstNode extends IRange {
  readonly type: string;
  readonly field: string | null;
  readonly children: ICstNode[];
  built?: Expr;
}

const COLLECTIONS: Record<string, 'list' | 'tuple' | 'set' | 'dict' | undefined> = {
  list: 'list',
  list_pattern: 'list',
  tuple: 'tuple',
  tuple_pattern: 'tuple',
  pattern_list: 'tuple',
  expression_list: 'tuple',
  set: 'set',
  dictionary: 'dict'
};
const COMPREHENSIONS: Record<string, 'list' | 'generator' | 'set' | 'dict' | undefined> = {
  list_comprehension: 'list',
  generator_expression: 'generator',
  set_comprehension: 'set',
  dictionary_comprehension: 'dict'
};
const ESCAPES: Record<string, string | undefined> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"'
};

export function getField(cstNode: ICstNode, name: string): ICstNode | undefined {
  return cstNode.children.find(child => child.field === name);
}

export function listOperands(cstNode: ICstNode): ICstNode[] {
  return cstNode.children.filter(child => child.field !== 'token');
}

export function buildName({ from, to }: IRange, text: string): IName {
  return { kind: 'name', from, to, id: getIdentifier({ from, to }, text) };
}

function getIdentifier({ from, to }: IRange, text: string): string {
  const id = text.slice(from, to);
  // Python compares identifiers in this form.
  return /[^\w]/.test(id) ? id.normalize('NFKC') : id;
}

/** Builds bottom-up from a list, since a long chain or sum is deeper than the call stack. */
export function buildExpression(root: ICstNode | undefined, text: string): Expr {
  if (!root) {
    return { kind: 'other', type: 'missing', from: 0, to: 0, operands: [] };
  }
  if (!root.built) {
    const order = [root];
    for (const cstNode of order) {
      for (const child of cstNode.children) {
        if (child.children.length > 0) {
          order.push(child);
        }
      }
    }
    for (let index = order.length - 1; index >= 0; index--) {
      order[index].built = buildWithStarHoisted(order[index], text);
    }
  }
  return root.built!;
}

const STARTS_WITH_OPERAND = createWordSet(`attribute subscript call binary_operator
  boolean_operator comparison_operator conditional_expression`);

/** In some displays, the grammar reads `*a.b` as `(*a).b`. A star applies to the whole expression. */
function buildWithStarHoisted(cstNode: ICstNode, text: string): Expr {
  const [first, ...rest] = cstNode.children;
  const star = first?.built;
  if (
    star?.kind !== 'starred' ||
    star.from !== cstNode.from ||
    !STARTS_WITH_OPERAND.has(cstNode.type)
  ) {
    return buildNode(cstNode, text);
  }
  const { from } = star.value.parentheses ?? star.value;
  const children = [{ ...first, built: star.value }, ...rest];
  return { ...star, to: cstNode.to, value: buildNode({ ...cstNode, from, children }, text) };
}

function buildNode(cstNode: ICstNode, text: string): Expr {
  const { type, from, to } = cstNode;
  const build = (child: ICstNode | undefined): Expr => buildExpression(child, text);
  const part = (name: string): Expr => build(getField(cstNode, name));
  switch (type) {
    case 'identifier':
      return buildName(cstNode, text);
    case 'integer': {
      const value = Number(text.slice(from, to).replaceAll('_', ''));
      return { kind: 'constant', from, to, value: Number.isSafeInteger(value) ? value : undefined };
    }
    case 'true':
    case 'false':
      return { kind: 'constant', from, to, value: type === 'true' };
    case 'none':
      return { kind: 'constant', from, to, value: null };
    case 'float':
    case 'ellipsis':
      return { kind: 'constant', from, to, value: undefined };
    case 'string':
      return buildString(cstNode, text);
    case 'concatenated_string': {
      const pieces = cstNode.children.map(build);
      return pieces.every(piece => piece.kind === 'string')
        ? { kind: 'string', from, to, parts: pieces.flatMap(piece => piece.parts) }
        : { kind: 'other', type, from, to, operands: pieces };
    }
    case 'attribute': {
      const name = getIdentifier(getField(cstNode, 'attribute') ?? { from, to: from }, text);
      return { kind: 'attribute', from, to, object: part('object'), name };
    }
    case 'subscript': {
      const items = cstNode.children.filter(child => child.field === 'subscript').map(build);
      const index: Expr =
        items.length === 1
          ? items[0]
          : { kind: 'other', type: 'indexes', from, to, operands: items };
      return { kind: 'subscript', from, to, object: part('value'), index };
    }
    case 'slice': {
      const bounds: (Expr | undefined)[] = [undefined];
      for (const child of cstNode.children) {
        if (child.type === ':') {
          bounds.push(undefined);
        } else {
          bounds[bounds.length - 1] = build(child);
        }
      }
      return { kind: 'slice', from, to, bounds };
    }
    case 'call':
      return {
        kind: 'call',
        from,
        to,
        callee: part('function'),
        args: buildArguments(getField(cstNode, 'arguments'), text)
      };
    case 'list_splat':
    case 'list_splat_pattern':
    case 'dictionary_splat':
    case 'dictionary_splat_pattern':
      return {
        kind: 'starred',
        from,
        to,
        value: build(cstNode.children[0]),
        double: type[0] === 'd'
      };
    case 'unary_operator':
    case 'not_operator':
    case 'binary_operator':
    case 'boolean_operator':
    case 'comparison_operator': {
      const operands = listOperands(cstNode).map(build);
      const operator = operands.length > 2 ? 'chain' : (getField(cstNode, 'token')?.type ?? '');
      return { kind: 'operation', from, to, operator, operands };
    }
    case 'conditional_expression': {
      const [then, test, otherwise] = [0, 1, 2].map(index => build(cstNode.children[index]));
      return { kind: 'conditional', from, to, test, then, otherwise };
    }
    case 'parenthesized_expression':
      return Object.assign(build(cstNode.children[0]), { parentheses: { from, to } });
    case 'type':
    case 'as_pattern_target':
      return cstNode.children.length > 0 ? build(cstNode.children[0]) : buildName(cstNode, text);
    case 'pair':
      return { kind: 'pair', from, to, key: part('key'), value: part('value') };
    case 'named_expression':
      return { kind: 'walrus', from, to, target: part('name'), value: part('value') };
    case 'lambda': {
      const parameters = buildParameters(getField(cstNode, 'parameters'), text);
      return { kind: 'lambda', from, to, parameters, body: part('body') };
    }
  }
  const operands = listOperands(cstNode);
  const comprehension = COMPREHENSIONS[type];
  if (comprehension) {
    const clauses = operands.slice(1).map(clause => buildClause(clause, text));
    const element = part('body');
    const node = {
      kind: 'comprehension',
      type: comprehension,
      from,
      to,
      element,
      clauses
    } as const;
    // `[*a for a in b]` has an unknown length. `maskRecentSyntax` may have replaced `*` with `+`.
    const isUnpacking = /[*+]/.test(text[element.from]) && element.kind !== 'pair';
    return isUnpacking ? { kind: 'other', type: 'unpacking', from, to, operands: [node] } : node;
  }
  const items = operands.map(build);
  const collection = COLLECTIONS[type];
  if (type === 'tuple_pattern' && items.length === 1 && !text.slice(from, to).includes(',')) {
    return Object.assign(items[0], { parentheses: { from, to } });
  }
  return collection
    ? { kind: 'collection', type: collection, from, to, items, bracketed: !type.endsWith('_list') }
    : { kind: 'other', type, from, to, operands: items };
}

function buildClause(cstNode: ICstNode, text: string): IClause {
  return cstNode.type === 'for_in_clause'
    ? {
        target: buildExpression(getField(cstNode, 'left'), text),
        value: buildExpression(getField(cstNode, 'right'), text)
      }
    : { value: buildExpression(cstNode.children[0], text) };
}

export function buildArguments(cstNode: ICstNode | undefined, text: string): IArgument[] {
  const values = cstNode?.type === 'generator_expression' ? [cstNode] : (cstNode?.children ?? []);
  return values.map(child =>
    child.type === 'keyword_argument'
      ? {
          keyword: getIdentifier(child.children[0], text),
          value: buildExpression(getField(child, 'value'), text)
        }
      : { value: buildExpression(child, text) }
  );
}

export function buildParameters(cstNode: ICstNode | undefined, text: string): IParameter[] {
  return (cstNode?.children ?? []).flatMap((child): IParameter[] => {
    const head = child.type.endsWith('_parameter') ? child.children[0] : child;
    const name = head.type.endsWith('_splat_pattern') ? head.children[0] : head;
    const [annotation, defaultValue] = ['type', 'value']
      .map(part => getField(child, part))
      .map(part => part && buildExpression(part, text));
    const star = name === head ? '' : head.type.startsWith('list') ? '*' : '**';
    return name?.type === 'identifier'
      ? [{ name: buildName(name, text), star, annotation, defaultValue }]
      : [];
  });
}

function buildString(cstNode: ICstNode, text: string): Expr {
  const { from, to } = cstNode;
  const prefix = text.slice(from, cstNode.children[0].to).toLowerCase();
  // There is no table of Unicode names, so `\N{...}` leaves the text unknown.
  // Bytes and template strings are not `str`.
  if (/[bt]/.test(prefix) || (!prefix.includes('r') && text.slice(from, to).includes('\\N{'))) {
    const operands = cstNode.children.flatMap(child =>
      child.type === 'interpolation'
        ? listOperands(child)
            .filter(part => part.type !== 'type_conversion')
            .map(part => buildExpression(part, text))
        : []
    );
    return { kind: 'other', type: 'literal', from, to, operands };
  }
  const parts: (string | IInterpolation)[] = [];
  let position = cstNode.children[0].to;
  for (const child of cstNode.children.slice(1)) {
    if (child.type !== 'string_content') {
      // An empty raw string's backslashes are counted into its closing token.
      const end = child.type === 'string_end' ? to - prefix.replace(/^\w*/, '').length : child.from;
      if (end > position) {
        parts.push(decodeEscapes(text.slice(position, end), prefix));
      }
      position = child.to;
    }
    if (child.type === 'interpolation' && child.children.length > 0) {
      const [value] = child.children;
      parts.push({
        value: buildExpression(value, text),
        format: text.slice(value.to, child.to - 1).trim(),
        nested: (getField(child, 'format_specifier')?.children ?? [])
          .filter(inner => inner.type === 'format_expression')
          .map(inner => buildExpression(inner.children[0], text))
      });
    }
  }
  return { kind: 'string', from, to, parts };
}

function decodeEscapes(content: string, prefix: string): string {
  let decoded = content.replaceAll('\r\n', '\n');
  if (prefix.includes('f')) {
    decoded = decoded.replace(/([{}])\1/g, '$1');
  }
  return prefix.includes('r')
    ? decoded
    : decoded.replace(
        /\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|(.))/gs,
        (whole, octal?: string, hex?: string, letter?: string) =>
          letter === undefined
            ? String.fromCodePoint(octal ? parseInt(octal, 8) : parseInt(hex!.slice(1), 16))
            : (ESCAPES[letter] ?? whole)
      );
}
