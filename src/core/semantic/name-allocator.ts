/** Names for new variables, and whether a builtin is shadowed. */
import { walkAncestors } from '../syntax/walk';
import { isMarimoCell } from './marimo';
import type { IProgramPoint, Program } from './program';
import type { IScope } from './scopes';
import { listIncludes, listOpaqueMentions } from './unseen-code';

/** Allocates names that nothing visible from `point` uses. */
export class NameAllocator {
  private readonly allocated = new Set<string>();

  constructor(
    private readonly program: Program,
    private readonly point: IProgramPoint
  ) {}

  /** The prefix that a new variable needs in order not to collide with unseen definitions. */
  get prefix(): string {
    const { module, scope } = this.point;
    if (scope.parent) {
      // marimo rejects a name that two cells define, unless it starts with an underscore.
      return isMarimoCell(module, scope.node) ? '_' : '';
    }
    return listIncludes(this.program).length > 0 ? '_wc_' : '';
  }

  allocate(...candidates: string[]): string {
    const { prefix } = this;
    const names = candidates.map(name => (name.startsWith(prefix) ? name : prefix + name));
    let name = names.find(candidate => this.isFree(candidate));
    for (let number = 2; !name; number++) {
      name = this.isFree(`${names[0]}_${number}`) ? `${names[0]}_${number}` : undefined;
    }
    this.allocated.add(name);
    return name;
  }

  isFree(name: string): boolean {
    const { module, scope, statement } = this.point;
    if (this.allocated.has(name)) {
      return false;
    } else if (scope.parent) {
      const outermost =
        [...walkAncestors(statement)].findLast(node => node.kind === 'function') ?? scope.node;
      return !module.text
        .slice(outermost.from, outermost.to)
        .match(/[\p{L}\p{N}_]+/gu)!
        .includes(name);
    }
    const variable = this.program.resolveName(name, scope);
    return (
      variable.bindings.length +
        variable.reads.length +
        listOpaqueMentions(this.program, variable).length ===
      0
    );
  }
}

/** Whether no binding shadows the builtin `name` in `scope`. */
export function isBuiltinName(program: Program, name: string, scope: IScope): boolean {
  return program.resolveName(name, scope).bindings.length === 0;
}
