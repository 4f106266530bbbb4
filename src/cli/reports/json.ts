import type { IFileResult } from '../types';

export function formatJson(results: readonly IFileResult[]): string {
  const findings = results.flatMap(({ path, findings }) =>
    findings.map(finding => ({ path, ...finding, code: undefined }))
  );
  return JSON.stringify({ version: 1, findings }, null, 2) + '\n';
}
