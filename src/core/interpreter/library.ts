/** What the interpreter asks of the model of a third-party library. Undefined means "not mine". */
import type { ICall } from '../syntax/ast';
import type { IArguments, ICallContext, IOrigin, IUnknownValue, Value } from './values';

export interface ILibrary {
  resolveExternal(path: string): Value | undefined;
  /** A name that the program never binds. `followsInclude` is true if unseen code may have bound it. */
  resolveUnbound(name: string, followsInclude: boolean): Value | undefined;
  /** What `from <modulePath> import *` binds to `name`. */
  resolveStarImport(modulePath: string, name: string): Value | undefined;
  callExternal(path: string, args: IArguments, context: ICallContext): Value | undefined;
  /** A method call on a receiver that is neither an object of the library nor a container. */
  callMethod(receiver: Value, name: string, context: ICallContext): Value | undefined;
  /** Creates a value that an annotation declares to be of the class `path`. */
  resolveType(path: string): (() => Value) | undefined;
  isExpressionMethod(name: string): boolean;
  /** The result of a call whose receiver and arguments are not worth evaluating. */
  summarizeCall(call: ICall): Value | undefined;
  /** An object of the library, if the program shows that the unknown value at `origin` is one. */
  inferObject(value: IUnknownValue, origin: IOrigin): Value | undefined;
  applyDecorator(decorator: Value): Value | undefined;
}
