/** Rewrites of formatted, typed code pass `ruff format --check` and `mypy --strict`. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { IOptions } from '..';
import { loadTestWorkspace } from './support';

const SAMPLE = readFileSync(join(__dirname, 'samples/typed.py'), 'utf8');
const IMPORT = 'from pyspark.sql import DataFrame\n';

interface IVariant {
  readonly name: string;
  readonly ruffSettings: readonly string[];
  readonly options?: Partial<IOptions>;
  readonly source?: string;
}

const VARIANTS: readonly IVariant[] = [
  { name: 'defaults', ruffSettings: [] },
  { name: 'detected_length', ruffSettings: ['line-length=120'] },
  { name: 'configured_length', ruffSettings: ['line-length=72'], options: { lineLength: 72 } },
  {
    name: 'tabs',
    ruffSettings: [
      'format.indent-style="tab"',
      'format.quote-style="single"',
      'format.line-ending="cr-lf"'
    ]
  },
  { name: 'two_spaces', ruffSettings: ['indent-width=2'] },
  { name: 'helper', ruffSettings: [], options: { helper: 'inline' } },
  {
    name: 'helper_with_long_lines',
    ruffSettings: ['line-length=120'],
    options: { helper: 'inline', lineLength: 120 }
  },
  { name: 'column_name_taken', ruffSettings: [], source: `${SAMPLE}\n\nclass Column:\n    pass\n` },
  {
    name: 'other_import',
    ruffSettings: [],
    source: SAMPLE.replace(IMPORT, 'from pyspark.sql.dataframe import DataFrame\n')
  }
];

const directory = mkdtempSync(join(tmpdir(), 'withcolumns-'));
afterAll(() => rmSync(directory, { recursive: true }));

function runTool(name: string, args: readonly string[], input?: string): string {
  const executable = join(__dirname, '../../../.venv/bin', name);
  const { status, stdout, stderr, error } = spawnSync(executable, args, {
    cwd: directory,
    input,
    encoding: 'utf8'
  });
  if (status !== 0) {
    throw error ?? new Error(stdout + stderr);
  }
  return stdout;
}

function formatCode(code: string, { ruffSettings }: IVariant): string {
  const settings = ruffSettings.flatMap(setting => ['--config', setting]);
  return runTool('ruff', ['format', '--isolated', ...settings, '-'], code);
}

async function rewriteVariant(variant: IVariant): Promise<{ before: string; after: string }> {
  const before = formatCode(variant.source ?? SAMPLE, variant);
  const document = (await loadTestWorkspace()).openDocument();
  const [after] = document.fixAll([before], { dialect: 'script', ...variant.options }).cells;
  return { before, after };
}

test.each(VARIANTS)('$name: every function is rewritten and stays formatted', async variant => {
  const { before, after } = await rewriteVariant(variant);
  const functions = before.split(/^def /m).slice(1);
  expect(functions.filter(code => after.includes(code.trim()))).toEqual([]);
  expect(formatCode(after, variant)).toBe(after);
});

test('the samples pass mypy --strict before and after the rewrite', async () => {
  writeFileSync(join(directory, 'original.py'), SAMPLE);
  for (const variant of VARIANTS) {
    writeFileSync(join(directory, `${variant.name}.py`), (await rewriteVariant(variant)).after);
  }
  expect(runTool('mypy', ['--strict', '.'])).toContain(
    `no issues found in ${VARIANTS.length + 1} source files`
  );
}, 600_000);
