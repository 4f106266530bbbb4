/** What the interpreter knows at one point of one path through the code. */
import type { IVariable } from '../semantic/scopes';
import { joinValues } from './sequences';
import type { Value } from './values';

export interface IState {
  readonly values: Map<IVariable, Value>;
  /** What the path has shown about run-time values, such as `string:<id>`. */
  readonly facts: Set<string>;
  /** The arm taken at each branch that the source does not decide. */
  readonly arms: Map<string, number>;
}

export function createState(): IState {
  return { values: new Map(), facts: new Set(), arms: new Map() };
}

export function copyState({ values, facts, arms }: IState): IState {
  return { values: new Map(values), facts: new Set(facts), arms: new Map(arms) };
}

/** What holds whichever path was taken. `before` gives a variable that a path did not assign. */
export function joinStates(
  states: readonly IState[],
  before: (variable: IVariable) => Value[]
): IState {
  if (states.length === 1) {
    return states[0];
  }
  const variables = new Set(states.flatMap(state => [...state.values.keys()]));
  const valuesOf = (variable: IVariable): Value[] =>
    states.flatMap(state => state.values.get(variable) ?? before(variable));
  return {
    values: new Map([...variables].map(variable => [variable, joinValues(valuesOf(variable))])),
    facts: new Set(
      [...states[0].facts].filter(fact => states.every(state => state.facts.has(fact)))
    ),
    arms: new Map(
      [...states[0].arms].filter(([branch, arm]) =>
        states.every(state => state.arms.get(branch) === arm)
      )
    )
  };
}

export function areExclusive(left: IState['arms'], right: IState['arms']): boolean {
  return [...left].some(([branch, arm]) => (right.get(branch) ?? arm) !== arm);
}
