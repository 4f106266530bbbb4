import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RULE_IDS } from '..';
import { loadTestWorkspace } from './support';

const ROOT = join(__dirname, '../../..');
const PRELUDE = 'from pyspark.sql import functions as F\ndf = spark.table("orders")';
const EXAMPLE = /```python before\n([^]*?)```\s+```python after\n([^]*?)```/g;

const pages = ['README.md', ...RULE_IDS.map(rule => `docs/rules/${rule}.md`)];
const examples = pages
  .filter(page => existsSync(join(ROOT, page)))
  .flatMap(page =>
    [...readFileSync(join(ROOT, page), 'utf8').matchAll(EXAMPLE)].map(
      ([, before, after], index) => ({ page, index, before, after })
    )
  );

test.each(pages)('%s exists', page => {
  expect(existsSync(join(ROOT, page))).toBe(true);
});

test.each(examples)(
  'example $index of $page is what the rewrite gives',
  async ({ before, after }) => {
    const { cells } = (await loadTestWorkspace())
      .openDocument()
      .fixAll([PRELUDE, before], { dialect: 'ipython' });
    expect(cells[1]).toBe(after);
  }
);
