/** A known value must be the one that Python computes. An unbound name is a run-time value. */
import { createProgram } from '../../__tests__/programs';
import { evaluateOutside } from '../../pyspark/library';
import type { ISequence, Value } from '../values';
import { getKey, isPlain } from '../values';

/** Evaluates the expression statement that ends `source`. */
function evaluate(source: string): Value {
  const { program, module } = createProgram(source);
  const last = module.root.body.at(-1)!;
  if (last.kind !== 'expression') {
    throw new Error(`The last statement is not an expression: ${source}`);
  }
  return evaluateOutside(program, module, last.value);
}

/** An unknown value is `<type>`. A sequence with unknown items is `<sequence>`. */
function toLiteral(value: Value): unknown {
  switch (value.kind) {
    case 'const':
      return value.value;
    case 'text':
      return value.parts.map(part => (typeof part === 'string' ? part : toLiteral(part))).join('');
    case 'unknown':
      return `<${value.type}>`;
    case 'mapping':
      return { entries: toLiteral(value.entries) };
    case 'sequence': {
      const items = value.items?.map(toLiteral) ?? '<sequence>';
      return value.isPartial ? { subsetOf: items } : items;
    }
    default:
      return `<${value.kind}>`;
  }
}

function testValues(cases: readonly (readonly [string, unknown])[]): void {
  test.each(cases)('%j is %j', (source, expected) => {
    expect(toLiteral(evaluate(source))).toEqual(expected);
  });
}

describe('strings', () => {
  testValues([
    ['"net" "_" + "price"', 'net_price'],
    [String.raw`"a\tb\x41\u00e9" + r"\n"`, 'a\tbAé\\n'],
    ['f"{{c}}_{7}_{None}_{True}"', '{c}_7_None_True'],
    ['f"c{7:03d}"', 'c007'],
    ['"%s_%02d%%" % ("c", 7)', 'c_07%'],
    ['"{1}_{0}_{unit}".format("a", "b", unit="kg")', 'b_a_kg'],
    ['"  Net Price ".strip().lower().replace(" ", "_")', 'net_price'],
    ['"a.a".replace(".", "$&")', 'a$&a'],
    ['"q1x o\'neil".title()', "Q1X O'Neil"],
    ['"nET price".capitalize()', 'Net price'],
    ['"_".join(["a", "b", "c"])', 'a_b_c'],
    ['"a,,b".split(",")', ['a', '', 'b']],
    ['" a  b ".split()', ['a', 'b']],
    ['"net_price".startswith("net_")', true],
    ['"et" not in "net"', false],
    ['str(-3) + "d"', '-3d']
  ]);
});

describe('a string keeps its known parts around a run-time value', () => {
  testValues([
    ['f"{name}_log"', '<any>_log'],
    ['"log_" + name', 'log_<any>'],
    ['f"c{int(text)}"', 'c<integer>'],
    ['"%s_%s" % ("a", name)', 'a_<any>'],
    ['f"{name}_Log".lower()', '<string>_log'],
    ['"_".join(["a", name])', 'a_<any>']
  ]);
});

describe('a string operation without an exact model gives an unknown', () => {
  testValues([
    ['"İx".lower()', '<string>'],
    ['"aaa".replace("a", "b", 1)', '<string>'],
    ['"ab".replace("", "-")', '<string>'],
    ['"xax".strip("x")', '<string>'],
    ['f"{-7:03d}"', '<string>'],
    ['f"{\'a\'!r}"', '<string>'],
    ['f"{\'a\':>3}"', '<string>'],
    ['"%5s" % "a"', '<string>'],
    ['"{0.real}".format(1)', '<string>'],
    ['"a_b_c".split("_", 1)', '<sequence>']
  ]);
});

describe('integers', () => {
  testValues([
    ['1_000 + 0x10 * 2', 1032],
    ['-7 // 2', -4],
    ['-7 % 3', 2],
    ['7 % -3', -2],
    ['2 ** 10', 1024],
    ['True == 1', true],
    ['2 ** 64', '<number>'],
    ['2 ** -1', '<number>'],
    ['1 // 0', '<integer>'],
    ['len(names) - 1', '<integer>']
  ]);
});

describe('sequences', () => {
  testValues([
    ['["a"] + ["b", *("c", "d")]', ['a', 'b', 'c', 'd']],
    ['["a", "b", "c"][-1]', 'c'],
    ['["a", "b", "c", "d"][1:-1]', ['b', 'c']],
    ['list(range(10, 0, -4))', [10, 6, 2]],
    ['list(range(3, 3))', []],
    ['sorted(["b", "a", "B"])', ['B', 'a', 'b']],
    ['list(reversed(["a", "b"]))', ['b', 'a']],
    ['list(zip(["a", "b"], [1]))', [['a', 1]]],
    ['list(enumerate(["a"], start=5))', [[5, 'a']]],
    ['[f"{c}{i}" for c in ["a", "b"] for i in range(2)]', ['a0', 'a1', 'b0', 'b1']],
    ['[c for c in ["a", "id"] if c != "id"]', ['a']],
    ['list(map(lambda c: c + "_n", ["a", "b"]))', ['a_n', 'b_n']],
    ['list({"a": 1, "b": 2, "a": 3}.values())', [3, 2]],
    ['{"a": "x", "b": "y"}["b"]', 'y'],
    ['len({"a": 1, "a": 2})', 1],
    [
      'import itertools\n[a + b for a, b in itertools.combinations(["x", "y", "z"], 2)]',
      ['xy', 'xz', 'yz']
    ]
  ]);
});

describe('a sequence whose order or length is unknown', () => {
  testValues([
    ['[c for c in ["a", "b"] if is_enabled(c)]', { subsetOf: ['a', 'b'] }],
    ['list({"a", "b"})', '<sequence>'],
    ['sorted(["b", "a"], key=rank)', '<sequence>'],
    ['["a", *names]', '<sequence>'],
    ['len(["a", *names])', '<integer>']
  ]);

  test.each([
    ['range(1000)', true, 1000],
    ['range(0, 1000, 7)', true, 143],
    ['range(count)', false, undefined],
    ['["a", *names]', true, undefined],
    ['[c for c in ["a"] if is_enabled(c)]', false, undefined]
  ])('%s has isNonEmpty %s and the length %s', (source, isNonEmpty, length) => {
    const sequence = evaluate(source) as ISequence;
    expect([sequence.isNonEmpty, sequence.length]).toEqual([isNonEmpty, length]);
  });
});

describe('variables and functions', () => {
  testValues([
    ['name = "a"\nname = name + "b"\nname', 'ab'],
    ['first, (second, _) = "a", ("b", "c")\nfirst + second', 'ab'],
    ['def add_suffix(c, suffix="_n"):\n    return c + suffix\nadd_suffix("a")', 'a_n'],
    ['def join(a, b):\n    return a + b\njoin(b="x", a="y")', 'yx'],
    ['def bind(s):\n    return lambda c: c + s\nbind("_n")("a")', 'a_n']
  ]);
});

describe('unknown values', () => {
  test.each([
    ['a list that is appended to', 'names = ["a"]\nnames.append(extra)\nlen(names)'],
    [
      'a list that is mutated through an alias',
      'names = ["a"]\nalias = names\nalias.clear()\nlen(names)'
    ],
    ['a list that is passed to an unknown function', 'names = ["a"]\nupdate(names)\nlen(names)'],
    ['a list after `%run`', 'names = ["a"]\n%run other.py\nlen(names)'],
    ['a variable that a branch assigns', 'n = 1\nif test:\n    n = 2\nn'],
    ['a variable that a function rebinds', 'n = 1\ndef reset():\n    global n\n    n = 2\nn'],
    ['a branch on a flag', 'is_enabled = True\n1 if is_enabled else 2'],
    ['a call of a shadowed builtin', 'from other import len\nlen(["a"])'],
    ['a call of a decorated function', '@wrap\ndef get_count():\n    return 1\nget_count()'],
    ['an unbounded recursion', 'def recurse(n):\n    return recurse(n + 1)\nrecurse(0)']
  ])('%s is unknown', (_, source) => {
    expect(evaluate(source).kind).toBe('unknown');
  });

  test.each([
    ['name.lower(), name.lower()', true],
    ['name + "_x", f"{name}_x"', true],
    ['name.lower(), name.upper()', false],
    ['name, other', false],
    ['next_name(), next_name()', false]
  ])('the keys of `%s` are equal: %s', (source, expected) => {
    const [left, right] = (evaluate(source) as ISequence).items!;
    expect(getKey(left) === getKey(right)).toBe(expected);
  });

  test.each([
    ['len(names)', true],
    ['f"{value}"', true],
    ['[1, "a", None]', true],
    ['value', false],
    ['"a" + value', false],
    ['[1, value]', false],
    ['max(1, value)', false]
  ])('`%s` cannot be or contain a Column: %s', (source, expected) => {
    expect(isPlain(evaluate(source))).toBe(expected);
  });
});
