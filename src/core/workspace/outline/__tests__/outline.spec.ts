import { getLastCellOutline } from './support';

const IMPORTS = 'from pyspark.sql import functions as F\nfrom pyspark.sql.functions import col';

describe('assigned', () => {
  const markAssignment = (source: string, variable: string) => {
    const { from, to } = getLastCellOutline(source).assigned.get(variable)!;
    return `${source.slice(0, from)}«${source.slice(from, to)}»${source.slice(to)}`;
  };

  it('has the variables of the notebook, and no local ones', () => {
    const source = 'a, b = 1, 2\nfor c in d:\n    e = [f for f in g]\ndef h(i):\n    j = 1';
    expect([...getLastCellOutline(source).assigned.keys()].sort()).toEqual([
      'a',
      'b',
      'c',
      'e',
      'h'
    ]);
  });

  it('points at the assignment that may stack, or else at the last', () => {
    expect(markAssignment('df = a\ndf = widen(df)\ndf = df.limit(1)', 'df')).toBe(
      'df = a\n«df» = widen(df)\ndf = df.limit(1)'
    );
    expect(markAssignment('df = a\ndf = df.limit(1)', 'df')).toBe('df = a\n«df» = df.limit(1)');
  });

  it('has the correct range after magics, CRLF and emoji', () => {
    expect(markAssignment('%%time\r\n# 😀\r\n表 = widen(a)', '表')).toBe(
      '%%time\r\n# 😀\r\n«表» = widen(a)'
    );
  });
});

describe('reads', () => {
  const listReads = (...cells: string[]) => [...getLastCellOutline(...cells).reads].sort();

  it('excludes a variable that the cell has unconditionally assigned', () => {
    expect(listReads('a = a.b\nc = 1\nif d:\n    e = c\ne')).toEqual(['a', 'd', 'e']);
  });

  it("follows the notebook's functions", () => {
    expect(listReads('def f():\n    return g()\ndef g():\n    return df, f', 'f()')).toEqual([
      'df',
      'f',
      'g'
    ]);
  });

  it('includes the variables that a magic mentions', () => {
    expect(listReads('%timeit df.count()')).toContain('df');
  });
});

describe('mayStack', () => {
  it.each([
    'df = widen(df)',
    'df = df.transform(widen)',
    'df = reduce(step, names, df)',
    'df = model.fit(df)',
    'for c in names:\n    df = df.withColumn(c, col("a"))',
    'while more:\n    df = df.select("*")',
    `df = df${'.withColumn("a", col("b"))'.repeat(50)}`,
    'import helpers\ndf = helpers.drop(df)',
    'from helpers import trim\ndf = trim(df)',
    'def fillna(df):\n    return widen(df)\ndf = fillna(df)',
    'def tidy(df):\n    return df.drop("a")\nfor c in names:\n    df = tidy(df)',
    '%run build.py'
  ])('holds for %j', source => expect(getLastCellOutline(IMPORTS, source).mayStack).toBe(true));

  it.each([
    'df = frames["wide"]',
    'def tidy(df):\n    return df.drop("a")\ndf = tidy(df)',
    'df = df.filter(col("a") > 1).withColumn("b", F.trim("c").cast("int"))\ndf.show()',
    'df = spark.read.option("header", True).csv(path)',
    'for c in df.columns:\n    print(c)',
    'def widen(df):\n    for c in names:\n        df = df.drop(c)'
  ])('does not hold for %j', source =>
    expect(getLastCellOutline(IMPORTS, source).mayStack).toBe(false)
  );
});

describe('suppressed', () => {
  it.each([
    ['a = widen(x)  # withcolumns: ignore\nb = widen(x)', ['a']],
    ['a = widen(x)  # withcolumns: ignore[deep-plan]', ['a']],
    ['a = widen(x)  # withcolumns: ignore[drop-loop]', []],
    ['while more:  # withcolumns: ignore\n    a = widen(a)', ['a']]
  ])('in %j is %j', (source, expected) =>
    expect([...getLastCellOutline(source).suppressed]).toEqual(expected)
  );
});

describe('nameArguments', () => {
  /** `name<witnesses`, with `!` on a witness that holds even if the cell fails. */
  const formatNameArguments = (...cells: string[]) =>
    getLastCellOutline(...cells).nameArguments.map(
      ({ name, witnesses }) =>
        `${name}<${witnesses.map(witness => witness.variable + (witness.holdsOnFailure ? '!' : ''))}`
    );

  it.each([
    ['b = a.withColumnRenamed("x", "y")', ['x<a!,b']],
    ['b = a.withColumnRenamed(new="y", existing="x")', ['x<a!,b']],
    ['a.drop("x", name, "y").show()', ['x<a!', 'y<a!']],
    ['display(a.filter(test).na.fill(0).drop("x"))', ['x<a!']],
    ['b = a.withColumnsRenamed({"x": "y", "Y": "z"})', ['x<a!,b']],
    ['b = a.withColumn("y", one).drop("x")', ['x<a!,b']],
    ['b = a.withColumn("X", one).drop("x")', ['x<b']],
    ['b = a.withColumn(name, one).drop("x")', ['x<b']],
    ['b = a.join(c).drop("x").groupBy("k").agg(total)', ['x<b']],
    ['b = load().drop("x")', ['x<b']],
    ['a = load()\nb = a.drop("x").checkpoint()', ['x<a']],
    ['b = a.drop("x")\na = other\nfor c in names:\n    b = b.drop(c)', ['x<b']],
    ['%%time\nb = a.drop("x")', ['x<a!,b']]
  ])('in %j are %j', (source, names) => expect(formatNameArguments(source)).toEqual(names));

  it.each([
    'if "x" in a.columns:\n    a = a.drop("x")',
    'b = a.drop("x") if test else a',
    'b = test and a.drop("x")',
    'try:\n    a = a.drop("x")\nexcept Exception:\n    pass',
    'def tidy(a):\n    return a.drop("x")',
    'b = [a.drop("x") for a in frames]',
    'b = a.na.drop("all")',
    'b = a.drop("x", axis=1)',
    'b = a.drop("t.x", "`y`", f"{z}")',
    'b = a.withColumnsRenamed({"x": name, "y": "z"})',
    'a = a.drop("x").checkpoint()',
    'a = a.drop("x")\na = load()',
    'a = a.drop("x")\ndel a',
    'a = a.drop("x")\n%run other.py',
    'a = a.drop("x")\ndef reset():\n    global a\n    a = load()',
    'b = spark.createDataFrame(load().drop("x"))',
    '%%timeit\nb = a.drop("x")',
    'b = a.drop("x")  # withcolumns: ignore[unknown-column]',
    'b = a.drop("x"'
  ])('are none in %j', source => expect(formatNameArguments(source)).toEqual([]));
});
