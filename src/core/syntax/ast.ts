/** The syntax tree that the analysis reads: plain objects, so that no WASM memory outlives a parse. */
import type { IRange } from '../text/ranges';

interface INode<Kind extends string> extends IRange {
  readonly kind: Kind;
  /** Set once the whole tree is built. Only a cell's outermost block has none. */
  parent?: Node;
  /** The node with its enclosing parentheses, if it has any. */
  parentheses?: IRange;
}

export interface IName extends INode<'name'> {
  readonly id: string;
}
interface IConstant extends INode<'constant'> {
  /** Undefined for the literals whose value is not tracked: floats, bytes, huge integers. */
  readonly value: number | boolean | null | undefined;
}
export interface IInterpolation {
  readonly value: Expr;
  /** What follows the expression, such as `!r` or `:03d`. */
  readonly format: string;
  readonly nested: readonly Expr[];
}
export interface IString extends INode<'string'> {
  readonly parts: readonly (string | IInterpolation)[];
}
export interface IAttribute extends INode<'attribute'> {
  readonly object: Expr;
  readonly name: string;
}
interface ISubscript extends INode<'subscript'> {
  readonly object: Expr;
  readonly index: Expr;
}
interface ISlice extends INode<'slice'> {
  readonly bounds: readonly (Expr | undefined)[];
}
export interface IArgument {
  readonly keyword?: string;
  readonly value: Expr;
}
export interface ICall extends INode<'call'> {
  readonly callee: Expr;
  readonly args: readonly IArgument[];
}
interface IStarred extends INode<'starred'> {
  readonly value: Expr;
  readonly double: boolean;
}
/** Unary, binary, boolean and comparison operators. A chained comparison's operator is `chain`. */
export interface IOperation extends INode<'operation'> {
  readonly operator: string;
  readonly operands: readonly Expr[];
}
interface IConditional extends INode<'conditional'> {
  readonly test: Expr;
  readonly then: Expr;
  readonly otherwise: Expr;
}
export interface ICollection extends INode<'collection'> {
  readonly type: 'list' | 'tuple' | 'set' | 'dict';
  readonly items: readonly Expr[];
  /** False for a tuple written without parentheses. */
  readonly bracketed: boolean;
}
interface IPair extends INode<'pair'> {
  readonly key: Expr;
  readonly value: Expr;
}
export interface IClause {
  /** Absent in an `if` clause. */
  readonly target?: Expr;
  readonly value: Expr;
}
export interface IComprehension extends INode<'comprehension'> {
  readonly type: 'list' | 'generator' | 'set' | 'dict';
  readonly element: Expr;
  readonly clauses: readonly IClause[];
}
export interface IParameter {
  readonly name: IName;
  readonly star: '' | '*' | '**';
  readonly annotation?: Expr;
  readonly defaultValue?: Expr;
}
export interface ILambda extends INode<'lambda'> {
  readonly parameters: readonly IParameter[];
  readonly body: Expr;
}
interface IWalrus extends INode<'walrus'> {
  readonly target: Expr;
  readonly value: Expr;
}
/** `yield`, `await`, and any other expression that the analysis does not model. */
interface IOther extends INode<'other'> {
  readonly type: string;
  readonly operands: readonly Expr[];
}

export type Expr =
  | IName
  | IConstant
  | IString
  | IAttribute
  | ISubscript
  | ISlice
  | ICall
  | IStarred
  | IOperation
  | IConditional
  | ICollection
  | IPair
  | IComprehension
  | ILambda
  | IWalrus
  | IOther;

export interface IBlock extends INode<'block'> {
  readonly body: readonly Statement[];
}
export interface IAssign extends INode<'assign'> {
  readonly targets: readonly Expr[];
  readonly value: Expr;
  readonly annotation?: Expr;
  /** The `+` of `+=`. */
  readonly operator?: string;
}
interface IExpression extends INode<'expression'> {
  readonly value: Expr;
}
interface ISimple extends INode<'simple'> {
  /** `pass`, `break`, `continue`, `return`, `raise`, `assert`, `delete`, `global`, `nonlocal`... */
  readonly keyword: string;
  readonly operands: readonly Expr[];
}
export interface IImport extends INode<'import'> {
  readonly names: readonly { readonly local: IName; readonly path: string }[];
  /** The module of `from module import *`. */
  readonly star?: string;
}
export interface IFor extends INode<'for'> {
  readonly target: Expr;
  readonly iterable: Expr;
  readonly body: IBlock;
  readonly otherwise?: IBlock;
  readonly isAsync: boolean;
}
interface IWhile extends INode<'while'> {
  readonly test: Expr;
  readonly body: IBlock;
  readonly otherwise?: IBlock;
}
interface IArm {
  /** Absent in an `else` arm. */
  readonly test?: Expr;
  /** The names that a `case` pattern may bind. */
  readonly captures?: readonly IName[];
  readonly body: IBlock;
}
/** An `if` with its `elif` and `else` arms, or a `match`. */
export interface IIf extends INode<'if'> {
  readonly subject?: Expr;
  readonly arms: readonly IArm[];
}
export interface IItem {
  readonly value?: Expr;
  readonly target?: Expr;
}
export interface ITry extends INode<'try'> {
  readonly body: IBlock;
  readonly handlers: readonly (IItem & { readonly body: IBlock })[];
  /** The `else` and `finally` blocks. */
  readonly finalBlocks: readonly IBlock[];
}
interface IWith extends INode<'with'> {
  readonly items: readonly IItem[];
  readonly body: IBlock;
}
export interface IFunction extends INode<'function'> {
  readonly name: IName;
  readonly decorators: readonly Expr[];
  readonly parameters: readonly IParameter[];
  readonly body: IBlock;
}
export interface IClass extends INode<'class'> {
  readonly name: IName;
  readonly decorators: readonly Expr[];
  readonly bases: readonly Expr[];
  readonly body: IBlock;
}

export type Statement =
  | IAssign
  | IExpression
  | ISimple
  | IImport
  | IFor
  | IWhile
  | IIf
  | ITry
  | IWith
  | IFunction
  | IClass;

export type Node = Expr | Statement | IBlock;
export type Loop = IFor | IWhile;

/** A magic or a line with a syntax error. It may read or rebind the variables that it mentions. */
export interface IOpaqueRegion extends IRange {
  readonly cause: 'magic' | 'syntax';
  readonly words: ReadonlySet<string>;
}

/** One parsed cell or script. */
export interface IModule {
  readonly text: string;
  readonly root: IBlock;
  readonly comments: readonly IRange[];
  readonly opaqueRegions: readonly IOpaqueRegion[];
  /** The offsets of the magics, such as `%run`, that may bind any global. */
  readonly includes: readonly number[];
  /** The offsets of a script's cell markers, such as `# %%`. */
  readonly cellMarkers: readonly number[];
  /** True if the cell may not share its variables with other cells, as under `%%local`. */
  readonly isIsolated: boolean;
  readonly skipReason?: string;
}
