/** Whether a call of a method always runs the definition in its class. */
import type { Expr, IFunction } from './ast';

/** A subclass in any module can override a method, unless it is name-mangled or final. */
export function isOverridable({ name, decorators, parent }: IFunction): boolean {
  const owner = parent?.parent;
  const classDecorators = owner?.kind === 'class' ? owner.decorators : [];
  const isMangled = name.id.startsWith('__') && !name.id.endsWith('__');
  return !isMangled && ![...decorators, ...classDecorators].some(isFinalDecorator);
}

export function isFinalDecorator(node: Expr): boolean {
  return (node.kind === 'name' ? node.id : node.kind === 'attribute' && node.name) === 'final';
}
