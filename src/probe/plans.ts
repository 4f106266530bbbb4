import type { IProbeReport } from './protocol';

/** The minimum depth of a deep plan. docs/benchmarks.md has the supporting measurements. */
export const DEEP_PLAN_THRESHOLD = 50;

/** Above this count, the attributions of nodes that no variable references are evicted. */
const MAX_TRACKED_NODES = 100_000;

export interface IPlan {
  readonly key: string;
  /** The ids of each stack's nodes. */
  readonly stacks: readonly (readonly string[])[];
}

/** The plans that the kernel's variables hold, and the cell that built each projection. */
export class PlanRegistry {
  private _byVariable = new Map<string, IPlan>();
  /** The value is null for a node that cannot be attributed to a cell. */
  private _cellIdsByNode = new Map<string, string | null>();

  /** `update` replaces the map, so a caller may keep it as a snapshot. */
  get byVariable(): ReadonlyMap<string, IPlan> {
    return this._byVariable;
  }

  /** Stores the frames of `report`, which searched `containers`. New nodes remain unattributed. */
  update(report: IProbeReport, containers: readonly string[]): void {
    if (this._cellIdsByNode.size > MAX_TRACKED_NODES) {
      const liveNodes = new Set([...this._byVariable.values()].flatMap(plan => plan.stacks.flat()));
      this._cellIdsByNode = new Map(
        [...this._cellIdsByNode].filter(([node]) => liveNodes.has(node))
      );
    }
    const variables = new Set(report.variables);
    const isUnsearched = (path: string): boolean =>
      getRootVariable(path) !== path && !containers.includes(getRootVariable(path));
    this._byVariable = new Map(
      [...this._byVariable].filter(([path]) => variables.has(path) || isUnsearched(path))
    );
    for (const [name, { key, stacks }] of Object.entries(report.frames)) {
      this._byVariable.set(name, { key, stacks: stacks.map(stack => stack.split(' ')) });
    }
  }

  /** Returns the stack of `plan` with the most unattributed projections: their count, and its depth. */
  findGrownStack({ stacks }: IPlan): { addedCount: number; depth: number } {
    return stacks
      .map(stack => ({
        addedCount: stack.filter(node => !this._cellIdsByNode.has(node)).length,
        depth: stack.length
      }))
      .reduce((a, b) => (b.addedCount > a.addedCount ? b : a), {
        addedCount: 0,
        depth: stacks[0]?.length ?? 0
      });
  }

  /** Returns the space-separated ids of the live projections that each cell built. */
  serialize(): Record<string, string> {
    const nodes = new Set([...this._byVariable.values()].flatMap(plan => plan.stacks.flat()));
    const nodesByCell = Map.groupBy(nodes, node => this._cellIdsByNode.get(node));
    return Object.fromEntries(
      [...nodesByCell].flatMap(([cellId, built]) => (cellId ? [[cellId, built.join(' ')]] : []))
    );
  }

  restore(nodesByCell: Readonly<Record<string, string>>): void {
    for (const [cellId, nodes] of Object.entries(nodesByCell)) {
      String(nodes)
        .split(' ')
        .forEach(node => this._cellIdsByNode.set(node, cellId));
    }
  }

  attribute(plan: IPlan, cellId: string | null): void {
    for (const node of plan.stacks.flat()) {
      if (!this._cellIdsByNode.has(node)) {
        this._cellIdsByNode.set(node, cellId);
      }
    }
  }

  /** Returns the cell that built most of the main stack of `plan`, or null if it is unknown. */
  findOrigin(plan: IPlan): { cellId: string; projectionCount: number } | null {
    const counts = new Map<string | null, number>();
    for (const node of getMainStack(plan)) {
      const cellId = this._cellIdsByNode.get(node) ?? null;
      counts.set(cellId, (counts.get(cellId) ?? 0) + 1);
    }
    const [cellId, projectionCount] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [null, 0];
    return cellId === null ? null : { cellId, projectionCount };
  }
}

export function getDepth(plan: IPlan): number {
  return getMainStack(plan).length;
}

/** Returns the variable of a frame's expression, such as `frames` for `frames["b"]`. */
export function getRootVariable(path: string): string {
  return path.split(/[.[]/, 1)[0];
}

/** Returns the first of the deepest stacks. Classic Spark copies the right side of a self-join. */
function getMainStack({ stacks }: IPlan): readonly string[] {
  return stacks.reduce((a, b) => (b.length > a.length ? b : a), []);
}

/** `stack` is in the report's form. */
export function isDeepStack(stack: string): boolean {
  return stack.split(' ').length >= DEEP_PLAN_THRESHOLD;
}
