/** Matches a call's arguments to parameters. */
import type { Expr, ICall, IFunction, ILambda } from './ast';

/** The argument for each of `parameterNames`; undefined where none is given or a `*` hides it. */
export function bindArguments(
  { args }: Pick<ICall, 'args'>,
  parameterNames: readonly string[]
): (Expr | undefined)[] {
  const positional = args.filter(argument => !argument.keyword).map(argument => argument.value);
  const starIndex = positional.findIndex(value => value.kind === 'starred');
  const known = starIndex < 0 ? positional : positional.slice(0, starIndex);
  return parameterNames.map(
    (name, index) => args.find(argument => argument.keyword === name)?.value ?? known[index]
  );
}

export function listParameterNames({ parameters }: IFunction | ILambda): string[] {
  return parameters.map(parameter => parameter.name.id);
}
