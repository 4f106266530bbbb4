import type { IFileResult, IHelperChange, IJob } from '../types';
import { sanitizeText } from './sanitize';
import { formatLocation } from './text';

/** Formats the counts of findings, rewrites and errors. */
export function formatSummary(results: readonly IFileResult[], mode: IJob['mode']): string {
  const findings = results.flatMap(result => result.findings);
  const warningCount = findings.filter(finding => finding.severity === 'warning').length;
  const severityCounts = `${formatCount(warningCount, 'warning')} and ${formatCount(findings.length - warningCount, 'hint')}`;
  const unfixableCount = findings.filter(finding => !finding.rewrite).length;
  const failedCount = results.filter(result => result.errors.length > 0).length;
  const describeChanges = (noun: string, getCount: (result: IFileResult) => number): string => {
    const counts = results.map(getCount).filter(Boolean);
    const total = counts.reduce((sum, count) => sum + count, 0);
    return `${formatCount(total, noun)} in ${formatCount(counts.length, 'file')}`;
  };
  const changes = describeChanges('rewrite', result => result.rewrites?.length ?? 0);
  const remainder = findings.length > 0 ? ` Left ${severityCounts}.` : '';

  const lines =
    mode === 'fix' || mode === 'diff'
      ? [
          ...results.flatMap(result => describeRewrites(result, mode)),
          ...listHelperChanges(results).map(change => describeHelperChange(change, mode)),
          ...describeSparkVersions(results)
        ]
      : [];
  if (mode === 'fix') {
    lines.push(`Made ${changes}.${remainder}`);
  } else if (mode === 'add-ignore') {
    const ignored = describeChanges('finding', result => result.ignoredCount ?? 0);
    lines.push(`Suppressed ${ignored}.${remainder}`);
  } else if (mode === 'diff') {
    lines.push(`Would make ${changes}, and leave ${formatCount(unfixableCount, 'finding')}.`);
  } else if (findings.length === 0) {
    lines.push(`No findings in ${formatCount(results.length - failedCount, 'file')}.`);
  } else {
    const kindCounts = ['proven', 'helper', 'guarded', 'plain'].flatMap(kind => {
      const count = findings.filter(finding => finding.rewrite?.kind === kind).length;
      return count > 0 || kind === 'proven' || kind === 'guarded' ? [`${count} ${kind}`] : [];
    });
    const fixableCount = findings.length - unfixableCount;
    lines.push(
      `Found ${severityCounts}.`,
      `\`withcolumns fix\` would rewrite ${fixableCount} (${kindCounts.join(', ')}) and leave ${unfixableCount}.`
    );
  }
  if (failedCount > 0) {
    lines.push(`${formatCount(failedCount, 'file')} had errors.`);
  }
  return lines.join('\n') + '\n';
}

/** Returns one change for each path. */
export function listHelperChanges(results: readonly IFileResult[]): IHelperChange[] {
  const changes = results.flatMap(result => result.helperChanges ?? []);
  return [...Map.groupBy(changes, change => change.path).values()].map(([first]) => first);
}

function describeHelperChange({ path, isUpdate }: IHelperChange, mode: IJob['mode']): string {
  const [added, updated] = mode === 'fix' ? ['Added', 'Updated'] : ['Would add', 'Would update'];
  return `${isUpdate ? `${updated} ColumnBatch in` : `${added} ColumnBatch to`} ${sanitizeText(path)}.`;
}

/** A diff shows the rewrites themselves, so only those with a caveat are listed beside it. */
function describeRewrites({ path, rewrites = [] }: IFileResult, mode: IJob['mode']): string[] {
  return rewrites
    .filter(({ caveat }) => mode === 'fix' || caveat)
    .map(rewrite => {
      const { rule, kind } = rewrite;
      const caveat = sanitizeText(rewrite.caveat ?? '');
      const description =
        kind === 'plain'
          ? `unsafe fix: ${caveat}`
          : `${kind} rewrite [${rule}]${caveat && `\n  Caveat: ${caveat}`}`;
      return `${sanitizeText(formatLocation(path, rewrite))}: ${description}`;
    });
}

/** Returns one line for each version that a file with a finding or a rewrite was analyzed for. */
function describeSparkVersions(results: readonly IFileResult[]): string[] {
  const groups = Map.groupBy(
    results.filter(result => result.rewrites?.length || result.findings.length > 0),
    ({ sparkVersion }) =>
      sparkVersion
        ? `${sparkVersion.version} (from ${sanitizeText(sparkVersion.source)})`
        : '3.5 or later (the default; set another with --spark-version)'
  );
  return [...groups].map(([version, files]) => {
    const scope =
      files.length === 1 ? sanitizeText(files[0].path) : formatCount(files.length, 'file');
    return `Assumed Spark ${version}${groups.size > 1 ? ` for ${scope}` : ''}.`;
  });
}

function formatCount(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}
