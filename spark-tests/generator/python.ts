/** Formatting of Python source. */

export function indentLines(lines: readonly string[]): string[] {
  return lines.map(line => `    ${line}`);
}

export function formatLiteral(value: unknown): string {
  if (typeof value === 'boolean') {
    return value ? 'True' : 'False';
  }
  if (Array.isArray(value)) {
    return `[${value.map(formatLiteral).join(', ')}]`;
  }
  if (typeof value === 'object' && value) {
    const entries = Object.entries(value).map(entry => entry.map(formatLiteral).join(': '));
    return `{${entries.join(', ')}}`;
  }
  return JSON.stringify(value);
}

/** A type annotation that is true of `value`, as the guarantee requires. */
export function formatAnnotation(value: unknown): string {
  const formatUnion = (values: unknown[]) => [...new Set(values.map(formatAnnotation))].join(' | ');
  if (Array.isArray(value)) {
    return `list[${formatUnion(value) || 'str'}]`;
  }
  if (typeof value === 'object' && value) {
    return `dict[str, ${formatUnion(Object.values(value)) || 'str'}]`;
  }
  return typeof value === 'string' ? 'str' : typeof value === 'boolean' ? 'bool' : 'int';
}
