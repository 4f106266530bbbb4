import { createColors } from 'picocolors';
import type { IFileResult, IJob } from '../types';
import { colorizeDiff } from './diff';
import { formatAnnotations } from './github';
import { formatJson } from './json';
import { sanitizeText } from './sanitize';
import { formatSarif } from './sarif';
import { formatSummary, listHelperChanges } from './summary';
import { formatText } from './text';

/** Stdout contains only the requested format, so that it can be piped. */
export function formatReport(
  results: readonly IFileResult[],
  job: IJob
): { stdout: string; stderr: string } {
  const colors = createColors(process.stdout.isTTY === true && process.stdout.hasColors());
  const stderr = results
    .flatMap(({ path, errors }) =>
      errors.map(error => sanitizeText(`error: ${path}: ${error}`) + '\n')
    )
    .join('');
  if (job.mode === 'diff') {
    // An outdated helper module may also be one of the checked files.
    const changes = [...listHelperChanges(results), ...results];
    const diff = [...new Set(changes.map(change => change.diff ?? ''))].join('');
    return {
      stdout: colors.isColorSupported ? colorizeDiff(diff, colors) : diff,
      stderr: stderr + formatSummary(results, job.mode)
    };
  }
  switch (job.format) {
    case 'json':
      return { stdout: formatJson(results), stderr };
    case 'github':
      return { stdout: formatAnnotations(results), stderr };
    case 'sarif':
      return { stdout: formatSarif(results), stderr };
    case 'text':
      return { stdout: formatText(results, colors) + formatSummary(results, job.mode), stderr };
  }
}
