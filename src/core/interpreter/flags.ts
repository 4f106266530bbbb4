/** Tracks the values that come from variables. People edit those, so no branch is pruned on one. */
import { getTruth } from './operators';
import type { Value } from './values';
import { createUnknown, getKey } from './values';

export class FlagTracker {
  private readonly flags = new WeakSet<Value>();
  private readCount = 0;

  mark(value: Value): Value {
    if (!['const', 'text', 'sequence', 'mapping'].includes(value.kind)) {
      return value;
    }
    const flag = this.flags.has(value) ? value : { ...value };
    this.flags.add(flag);
    this.readCount++;
    return flag;
  }

  /** The result of `evaluate`, marked if it read a flag. */
  propagate(evaluate: () => Value): Value {
    const { readCount } = this;
    const result = evaluate();
    return this.readCount > readCount || this.flags.has(result) ? this.mark(result) : result;
  }

  /** The outcome of a test, unless it is unknown or depends on a flag. */
  decide(test: Value): boolean | undefined {
    return this.flags.has(test) ? undefined : getTruth(test);
  }

  /** A lookup by a flag is a branch too, so its key counts as unknown. */
  maskKey(container: Value, key: Value): Value {
    const isTable = container.kind === 'mapping' || container.kind === 'sequence';
    return isTable && this.flags.has(key) ? createUnknown('plain', `flag:${getKey(key)}`) : key;
  }
}
