/** SARIF 2.1.0, for GitHub code scanning and other viewers. */
import { version } from '../../../package.json';
import type { IFileFinding, IFileResult } from '../types';
import { getRepositoryPath } from './repository-path';
import { describeOutcome } from './text';

export function formatSarif(results: readonly IFileResult[]): string {
  const ruleIds = [...new Set(results.flatMap(({ findings }) => findings.map(({ rule }) => rule)))];
  const notifications = results.flatMap(({ path, errors }) =>
    errors.map(error => ({
      level: 'error',
      message: { text: escapeMessage(`${getRepositoryPath(path)}: ${error}`) },
      locations: [{ physicalLocation: { artifactLocation: { uri: getUri(path) } } }]
    }))
  );
  const run = {
    tool: { driver: { name: 'withcolumns', version, rules: ruleIds.map(id => ({ id })) } },
    columnKind: 'unicodeCodePoints',
    invocations: [
      { executionSuccessful: notifications.length === 0, toolExecutionNotifications: notifications }
    ],
    results: results.flatMap(({ path, findings }) => {
      const uri = findings.length > 0 ? getUri(path) : '';
      return findings.map(finding => createResult(uri, finding, ruleIds.indexOf(finding.rule)));
    })
  };
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [run]
  };
  return JSON.stringify(log, null, 2) + '\n';
}

function createResult(uri: string, finding: IFileFinding, ruleIndex: number): object {
  const { cell, line, column, endLine, endColumn, rewrite } = finding;
  const span = { startLine: line, startColumn: column, endLine, endColumn };
  const text = `${finding.message} ${describeOutcome(finding)}`;
  // A viewer counts lines in the notebook's JSON, not in the cell, and GitHub requires a region.
  const isNotebook = cell !== null;
  return {
    ruleId: finding.rule,
    ruleIndex,
    level: finding.severity === 'warning' ? 'warning' : 'note',
    message: { text: escapeMessage(isNotebook ? `Cell ${cell}, line ${line}: ${text}` : text) },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri },
          region: isNotebook ? { startLine: 1 } : span
        }
      }
    ],
    properties: { ...(isNotebook && { cell, ...span }), rewrite }
  };
}

function getUri(path: string): string {
  return getRepositoryPath(path).split('/').map(encodeURIComponent).join('/');
}

/** SARIF reads `[text](target)` in a message as a link, which `columns[0](x)` must not become. */
function escapeMessage(text: string): string {
  return text.replace(/\[([^\]]*)\](?=\()/g, '\\[$1\\]');
}
