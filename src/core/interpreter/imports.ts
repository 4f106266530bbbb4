/** The values of names that are imported from the project's own files. */
import type { ImportTarget } from '../semantic/imports';
import { resolveImport, resolveMember } from '../semantic/imports';
import { listDeferredBindings } from '../semantic/reaching-definitions';
import { resolveExternal } from './externals';
import type { IRuntime } from './runtime';
import type { Value } from './values';

/** Evaluates `path`, a name of an import statement in the current module. */
export function evaluateImport(runtime: IRuntime, path: string): Value {
  const { program, module } = runtime.stack;
  // The same relative import means different things in different files.
  const prefix = (path.startsWith('.') && program.project?.findFile(module)?.path) || '';
  return (
    evaluateTarget(runtime, resolveImport(program, module, path), prefix + path) ??
    resolveExternal(runtime.library, prefix + path)
  );
}

/** Returns undefined if the source does not show the value, which then stays an external name. */
function evaluateTarget(
  runtime: IRuntime,
  target: ImportTarget | undefined,
  path: string
): Value | undefined {
  if (target?.kind === 'module') {
    const getMember = (name: string): Value | undefined =>
      evaluateTarget(
        runtime,
        resolveMember(runtime.stack.program, target.module, name),
        `${path}.${name}`
      );
    return { kind: 'external', path, getMember };
  } else if (!target || listDeferredBindings(target.variable).length > 0) {
    return undefined;
  }
  const value = runtime.lookup.getExportedValue(target.variable);
  return value.kind === 'unknown' ? undefined : runtime.flags.mark(value);
}
