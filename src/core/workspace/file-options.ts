/** Applies a project's configuration to one file. Paths are relative to its `pyproject.toml`. */
import ignore, { type Ignore } from 'ignore';
import { memoizeQuery } from '../collections';
import { ALL_RULE_IDS, EVERY_RULE } from '../rule-catalog';

/** `[tool.withcolumns]`, validated. line-length.ts reads `line-length`. */
export interface IConfiguration {
  /** The `pyproject.toml`, as messages show it. */
  readonly path: string;
  readonly 'spark-version'?: string;
  readonly helper?: string;
  readonly 'unsafe-fixes'?: boolean;
  readonly select?: readonly string[];
  readonly ignore?: readonly string[];
  readonly exclude?: readonly string[];
  readonly 'per-file-ignores'?: Readonly<Record<string, readonly string[]>>;
}

type RuleSelection = Pick<IConfiguration, 'select' | 'ignore'>;

/**
 * As in Ruff, `overrides.select` replaces the configured `select` and `ignore`, and
 * `overrides.ignore` adds to what is disabled.
 */
export function listDisabledRules(
  configuration: IConfiguration | undefined,
  relativePath: string,
  overrides: RuleSelection = {}
): string[] {
  const { select = [EVERY_RULE], ignore = [] } = overrides.select
    ? overrides
    : (configuration ?? {});
  const perFileIds = configuration
    ? compilePerFileIgnores(configuration).flatMap(({ patterns, isNegated, ids }) =>
        matchesPatterns(patterns, relativePath) !== isNegated ? ids : []
      )
    : [];
  const hasRule = (ids: readonly string[], rule: string): boolean =>
    ids.includes(rule) || ids.includes(EVERY_RULE);
  const ignored = [...ignore, ...(overrides.ignore ?? []), ...perFileIds];
  return ALL_RULE_IDS.filter(rule => !hasRule(select, rule) || hasRule(ignored, rule));
}

/**
 * Returns true if `patterns`, in the syntax of `.gitignore`, match `relativePath` or a directory
 * above it. The path of a directory ends with `/`.
 */
export function matchesPatterns(patterns: readonly string[], relativePath: string): boolean {
  return patterns.length > 0 && compilePatterns(patterns).ignores(relativePath);
}

const compilePatterns = memoizeQuery((patterns: readonly string[]): Ignore =>
  ignore({ ignorecase: false, allowRelativePaths: true }).add(
    patterns.map(pattern => pattern.replace(/^(!?)\.\//, '$1/'))
  )
);

const compilePerFileIgnores = memoizeQuery((configuration: IConfiguration) =>
  Object.entries(configuration['per-file-ignores'] ?? {}).map(([pattern, ids]) => ({
    patterns: [pattern.replace(/^!/, '')],
    isNegated: pattern.startsWith('!'),
    ids
  }))
);
