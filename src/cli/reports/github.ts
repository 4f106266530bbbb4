/** GitHub Actions workflow commands, which become annotations on a pull request. */
import type { IFileFinding, IFileResult } from '../types';
import { getRepositoryPath } from './repository-path';
import { describeOutcome, formatLocation } from './text';

export function formatAnnotations(results: readonly IFileResult[]): string {
  return results
    .filter(({ findings, errors }) => findings.length + errors.length > 0)
    .flatMap(({ path, findings, errors }) => {
      const file = getRepositoryPath(path);
      return [
        ...findings.map(finding => formatAnnotation(file, finding)),
        ...errors.map(error =>
          formatCommand('error', { file, title: 'withcolumns' }, `${file}: ${error}`)
        )
      ];
    })
    .join('');
}

function formatAnnotation(path: string, finding: IFileFinding): string {
  const { cell, line, endLine, column, endColumn } = finding;
  const level = finding.severity === 'warning' ? 'warning' : 'notice';
  const properties = { file: path, title: `withcolumns (${finding.rule})` };
  // GitHub shows ten annotations of a level, and the job's log shows only the text of the others.
  const text = `${formatLocation(path, finding)}:${column}: ${finding.rule} ${finding.message}\n${describeOutcome(finding)}`;
  if (cell !== null) {
    // GitHub would count lines in the notebook's JSON, not in the cell.
    return formatCommand(level, properties, text);
  }
  // GitHub accepts columns only in a single-line annotation.
  const columns = line === endLine && { col: column, endColumn };
  return formatCommand(level, { ...properties, line, endLine, ...columns }, text);
}

function formatCommand(
  level: string,
  properties: Record<string, string | number>,
  text: string
): string {
  const list = Object.entries(properties).map(
    ([name, value]) => `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`
  );
  return `::${level} ${list.join(',')}::${text.replace(/[%\r\n]/g, encodeURIComponent)}\n`;
}
