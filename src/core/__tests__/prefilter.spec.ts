import { mayHaveFindings } from '../workspace/prefilter';

test.each([
  'df.withColumnRenamed(a, b)',
  'df. \\\n  drop(a)',
  '"""It\'s # "quoted\\""""\ndf.drop(a)',
  '# it\'s """\ndf.drop(a)',
  'print("#", df.drop(a))',
  'print("half typed\ndf.drop(a)',
  '!echo """\ndf.drop(a)'
])('%j may have findings', text => expect(mayHaveFindings(text)).toBe(true));

test.each([
  'df.dropna()',
  '# df.withColumn(a, b)',
  'def f():\n    """\n    >>> df.withColumn("a", b)\n    """',
  "print('df.drop(a)')"
])('%j needs no parse', text => expect(mayHaveFindings(text)).toBe(false));
