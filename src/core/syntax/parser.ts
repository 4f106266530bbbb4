/** Parses a cell's text into a module. No other file imports tree-sitter. */
import { Language, Parser } from 'web-tree-sitter';
import type { ParseState, Tree } from 'web-tree-sitter';
import { createWordSet } from '../collections';
import type { IRange } from '../text/ranges';
import type { Dialect, IParserFiles } from '../types';
import type { IModule } from './ast';
import type { ICstNode } from './build-expressions';
import { buildBlock } from './build-statements';
import { findCommentedMagics } from './commented-magics';
import { checkSizeLimit, MAX_NESTING, NESTING_SKIP_REASON } from './limits';
import {
  describeSyntaxError,
  joinBrackets,
  maskBrokenLines,
  maskMagics,
  widenErrors
} from './masking';
import { maskRecentSyntax } from './recent-syntax';

export type Parse = (text: string, dialect: Dialect) => IModule;

const CELL_MARKER =
  /^# ?(%%|COMMAND -{5}|PARAMETERS CELL|(CELL|MARKDOWN|METADATA) \*{5}|In\[[\d ]*\]:|<codecell>)/;
const LEAVES = createWordSet('identifier string_content dotted_name relative_import comment');
const NESTING =
  createWordSet(`block argument_list parenthesized_expression list tuple set dictionary
  list_comprehension set_comprehension dictionary_comprehension generator_expression lambda
  tuple_pattern list_pattern interpolation unary_operator not_operator await slice`);
/** Unnamed tokens that the builders use. Operators are kept by their field. */
const TOKENS = createWordSet(': async');

export async function loadParser({ grammar, runtime }: IParserFiles): Promise<Parse> {
  await Parser.init(runtime ? { locateFile: () => runtime } : undefined);
  const language = await Language.load(grammar);
  const parser = new Parser().setLanguage(language);
  const isNamedType = language.types.map((_, id) => language.nodeTypeIsNamed(id));

  /** Stops at the first error, since recovery can take quadratic time. */
  function parseStrictly(text: string): Tree | undefined {
    const tree = parser.parse(text, null, {
      progressCallback: (offset: ParseState) => offset.hasError
    });
    if (tree && !tree.rootNode.hasError) {
      return tree;
    }
    tree?.delete();
    parser.reset();
    return undefined;
  }

  function isValidSyntax(text: string): boolean {
    const tree = parseStrictly(text);
    tree?.delete();
    return tree !== undefined;
  }

  return (text, dialect) => {
    const sizeError = checkSizeLimit(text, dialect);
    if (sizeError) {
      return createSkippedModule(text, sizeError);
    }
    let masked = maskMagics(text, dialect);
    let tree = parseStrictly(masked.text);
    const downleveled = tree ? masked.text : maskRecentSyntax(masked.text);
    if (downleveled !== masked.text) {
      masked = { ...masked, text: downleveled };
      tree = parseStrictly(masked.text);
    }
    const joined = tree ? undefined : joinBrackets(masked.text);
    if (joined && joined.text !== masked.text) {
      masked = { ...masked, text: joined.text };
      tree = parseStrictly(masked.text);
    }
    const wasBroken = !tree;
    if (!tree) {
      masked = maskBrokenLines(masked, isValidSyntax);
      tree = parser.parse(masked.text)!;
    }
    const copy = copyTree(tree, masked.text, language, isNamedType, wasBroken);
    if (!copy) {
      return createSkippedModule(text, NESTING_SKIP_REASON);
    }
    const comments = [...copy.comments, ...(joined?.comments ?? [])].sort(
      (left, right) => left.from - right.from
    );
    const errors = widenErrors(masked.text, copy.errors);
    const root = buildBlock(copy.root, masked.text, errors);
    const startsLine = ({ from }: IRange): boolean => from === 0 || text[from - 1] === '\n';
    const findCommentOffsets = (pattern: RegExp): number[] =>
      comments
        .filter(
          comment => startsLine(comment) && pattern.test(text.slice(comment.from, comment.to))
        )
        .map(comment => comment.from);
    const commented = findCommentedMagics(text, dialect === 'script' ? comments : []);
    return {
      text,
      root,
      comments,
      opaqueRegions: [
        ...masked.opaqueRegions,
        ...commented.opaqueRegions,
        ...errors.map(range => describeSyntaxError(text, range))
      ],
      includes: [...masked.includes, ...commented.includes],
      cellMarkers: dialect === 'script' ? findCommentOffsets(CELL_MARKER) : [],
      isIsolated: masked.isIsolated
    };
  };
}

function createSkippedModule(text: string, skipReason: string): IModule {
  const whole = { from: 0, to: text.length };
  const root = { kind: 'block', ...whole, body: [] } as const;
  // A skipped cell may bind any global, as `%run` does.
  return {
    text,
    root,
    comments: [],
    opaqueRegions: [],
    includes: [0],
    cellMarkers: [],
    isIsolated: false,
    skipReason
  };
}

/** Copies the tree out of WASM memory and frees it. Undefined if it exceeds `MAX_NESTING`. */
function copyTree(
  tree: Tree,
  text: string,
  language: Language,
  isNamedType: readonly boolean[],
  mayHaveErrors: boolean
): { root: ICstNode; comments: IRange[]; errors: IRange[] } | undefined {
  const root: ICstNode = { type: 'module', field: null, from: 0, to: text.length, children: [] };
  const comments: IRange[] = [];
  const errors: IRange[] = [];
  const openNodes = [root];
  let nestingDepth = 0;
  const cursor = tree.walk();
  try {
    let hasNode = cursor.gotoFirstChild();
    while (hasNode) {
      const typeId = cursor.nodeTypeId;
      const type = language.types[typeId] ?? 'ERROR';
      const parent = openNodes[openNodes.length - 1];
      const isError = type === 'ERROR' || (mayHaveErrors && cursor.nodeIsMissing);
      if (isError) {
        errors.push({ from: Math.max(0, cursor.startIndex - 1), to: cursor.endIndex + 1 });
      } else if (type === 'comment') {
        const from = cursor.startIndex;
        comments.push({ from, to: from + text.slice(from, cursor.endIndex).trimEnd().length });
      } else if (!isNamedType[typeId]) {
        if (TOKENS.has(type) || /_operator$|^augmented/.test(parent.type)) {
          parent.children.push({ type, field: 'token', from: 0, to: 0, children: [] });
        }
      } else if (type !== 'line_continuation') {
        const field = cursor.currentFieldName;
        const cstNode = { type, field, from: cursor.startIndex, to: cursor.endIndex, children: [] };
        parent.children.push(cstNode);
        if (!LEAVES.has(type) && cursor.gotoFirstChild()) {
          openNodes.push(cstNode);
          if (isNesting(cstNode) && ++nestingDepth > MAX_NESTING) {
            return undefined;
          }
          continue;
        }
      }
      while (!(hasNode = cursor.gotoNextSibling()) && openNodes.length > 1) {
        cursor.gotoParent();
        nestingDepth -= Number(isNesting(openNodes.pop()!));
      }
    }
    return { root, comments, errors };
  } finally {
    cursor.delete();
    tree.delete();
  }
}

function isNesting({ type, field }: ICstNode): boolean {
  return NESTING.has(type) || field === 'subscript';
}
