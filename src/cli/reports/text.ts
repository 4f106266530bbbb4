import { eastAsianWidth } from 'get-east-asian-width';
import type { Colors } from 'picocolors/types';
import type { IFileFinding, IFileResult } from '../types';
import { sanitizeText } from './sanitize';

const MAX_LINES = 4;
const MAX_CHARACTERS = 160;

export function formatText(results: readonly IFileResult[], colors: Colors): string {
  return results
    .flatMap(({ path, findings }) => findings.map(finding => formatFinding(path, finding, colors)))
    .join('');
}

export function describeOutcome({ rewrite, reason }: IFileFinding): string {
  return rewrite
    ? `\`withcolumns fix\` has a ${rewrite.kind} rewrite.${rewrite.caveat ? ` ${rewrite.caveat}` : ''}`
    : `Not rewritten: ${reason}`;
}

export function formatLocation(
  path: string,
  { cell, line }: Pick<IFileFinding, 'cell' | 'line'>
): string {
  return `${path}${cell === null ? '' : `:cell ${cell}`}:${line}`;
}

function formatFinding(path: string, finding: IFileFinding, colors: Colors): string {
  const { line, column, code } = finding;
  const accent = finding.severity === 'warning' ? colors.yellow : colors.cyan;
  const location = `${sanitizeText(formatLocation(path, finding))}:${column}:`;
  const label = accent(`${finding.severity}[${finding.rule}]`);
  const formatGutter = (number: number | string, bar = '|'): string =>
    colors.blue(`${String(number).padStart(String(finding.endLine).length + 1)} ${bar}`);

  const lines = [
    `${colors.bold(location)} ${label} ${sanitizeText(finding.message)}`,
    formatGutter('')
  ];
  code.slice(0, MAX_LINES).forEach((text, index) => {
    const from = index === 0 ? column - 1 : text.search(/\S|$/);
    const to = index === code.length - 1 ? finding.endColumn - 1 : Infinity;
    const { excerpt, carets } = underlineRange([...text], from, to);
    lines.push(`${formatGutter(line + index)} ${excerpt}`, `${formatGutter('')} ${accent(carets)}`);
  });
  if (code.length > MAX_LINES) {
    lines.push(`${formatGutter('')} ...`);
  }
  lines.push(`${formatGutter('', '=')} ${sanitizeText(describeOutcome(finding))}`);
  return lines.join('\n') + '\n\n';
}

/** Returns `line`, truncated around the range if it is long, and the carets that underline it. */
function underlineRange(
  line: string[],
  from: number,
  to: number
): { excerpt: string; carets: string } {
  const start = line.length > MAX_CHARACTERS ? Math.max(0, from - MAX_CHARACTERS / 4) : 0;
  const end = start + MAX_CHARACTERS;
  const sliceLine = (first: number, last: number): string =>
    sanitizeText(line.slice(first, Math.min(last, end)).join('').replaceAll('\t', '    '));
  const before = (start > 0 ? '...' : '') + sliceLine(start, from);
  const marked = sliceLine(from, to);
  return {
    excerpt: before + marked + sliceLine(to, end) + (line.length > end ? '...' : ''),
    carets: ' '.repeat(getDisplayWidth(before)) + '^'.repeat(getDisplayWidth(marked))
  };
}

/** Terminal columns: two for a Chinese character or an emoji, none for a combining mark. */
function getDisplayWidth(text: string): number {
  let columns = 0;
  for (const character of text) {
    const code = character.codePointAt(0)!;
    columns += code < 0x300 ? 1 : /[\p{Mn}\p{Cf}]/u.test(character) ? 0 : eastAsianWidth(code);
  }
  return columns;
}
