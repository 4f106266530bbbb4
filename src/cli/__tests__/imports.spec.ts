/** Constants and functions that a file imports from its own project. */
import { checkPaths, createNotebook, IMPORTS, readFile, runCli, writeFiles } from './harness';

const NAMES = 'NAMES = ["a", "b"]\n';
const HELPERS = `${IMPORTS}SOURCE = "x"\ndef scale(c):\n    return F.col(c) * F.col(SOURCE)\n`;

/** Proven only if the source shows that no name in `names` is another one plus `_2`. */
const loopOver = (names: string) =>
  `${IMPORTS}for c in ${names}:\n    df = df.withColumn(c + "_2", F.col(c) * 2)\n`;
const loopWith = (callee: string) =>
  `for c in ["a", "b"]:\n    df = df.withColumn(c, ${callee}(c))\n`;
const FROM_CONFIG = `from config import NAMES\n${loopOver('NAMES')}`;

function getOutcome(files: Record<string, string>, path = Object.keys(files)[0]): string {
  writeFiles(files);
  const [finding, ...others] = checkPaths(path);
  expect(others).toEqual([]);
  return finding.rewrite?.kind ?? 'refused';
}

test.each<[string, Record<string, string>]>([
  ['a sibling module', { 'job.py': FROM_CONFIG, 'config.py': NAMES }],
  [
    'a module alias',
    { 'job.py': `import etl.config as cfg\n${loopOver('cfg.NAMES')}`, 'etl/config.py': NAMES }
  ],
  [
    'a dotted name',
    {
      'job.py': `import etl.config\n${loopOver('etl.config.NAMES')}`,
      'etl/config.py': NAMES,
      'etl/__init__.py': 'from . import config\n'
    }
  ],
  [
    'a relative import',
    {
      'etl/jobs/job.py': `from ..config import NAMES\n${loopOver('NAMES')}`,
      'etl/config.py': NAMES
    }
  ],
  [
    'a re-export',
    {
      'job.py': FROM_CONFIG,
      'config/__init__.py': 'from .names import NAMES\n',
      'config/names.py': NAMES
    }
  ],
  [
    'a star re-export',
    {
      'job.py': FROM_CONFIG,
      'config/__init__.py': 'from .names import *\n',
      'config/names.py': NAMES
    }
  ],
  [
    'src/, in a notebook',
    {
      'notebooks/a.ipynb': createNotebook([FROM_CONFIG]),
      'pyproject.toml': '',
      'src/config.py': NAMES
    }
  ],
  [
    'a literal sys.path entry',
    { 'job.py': `import sys\nsys.path.insert(0, "lib")\n${FROM_CONFIG}`, 'lib/config.py': NAMES }
  ],
  [
    'a file with a BOM and CRLF',
    { 'job.py': FROM_CONFIG, 'config.py': '\ufeffNAMES = [\r\n  "a", "b"]\r\n' }
  ],
  [
    'a function with its own globals',
    { 'job.py': `import helpers as h\nSOURCE = "a"\n${loopWith('h.scale')}`, 'helpers.py': HELPERS }
  ],
  [
    'a function that only logs',
    {
      'job.py': `from helpers import scale, log\n${loopWith('scale')}    log(c)\n`,
      'helpers.py': `${HELPERS}def log(c):\n    print(c)\n`
    }
  ]
])('proves a loop through %s', (_, files) => {
  expect(getOutcome(files)).toBe('proven');
});

test.each<[string, Record<string, string>]>([
  ['the module is missing', {}],
  ['the module mutates it', { 'config.py': `${NAMES}def add(c):\n    NAMES.append(c)\n` }],
  [
    'the module rebinds it',
    { 'config.py': `${NAMES}def use(c):\n    global NAMES\n    NAMES = c\n` }
  ],
  [
    'it depends on the environment',
    { 'config.py': `import os\n${NAMES}if os.getenv("X"):\n    NAMES = os.getenv("X").split()\n` }
  ],
  ['the module updates its globals', { 'config.py': `${NAMES}globals().update(load())\n` }],
  ['a star import follows it', { 'config.py': `${NAMES}from site_settings import *\n` }],
  [
    'the importer mutates it by another name',
    { 'job.py': `import config\nconfig.NAMES.append(x)\n${FROM_CONFIG}`, 'config.py': NAMES }
  ],
  [
    'the importer rebinds it',
    { 'job.py': `import config\nconfig.NAMES = x\n${FROM_CONFIG}`, 'config.py': NAMES }
  ],
  [
    'the importer uses setattr',
    { 'job.py': `import config\nsetattr(config, k, x)\n${FROM_CONFIG}`, 'config.py': NAMES }
  ],
  [
    'the importer assigns its globals',
    {
      'job.py': `from config import NAMES\nglobals()["NAMES"] = x\n${loopOver('NAMES')}`,
      'config.py': NAMES
    }
  ],
  ['the importer runs unseen code', { 'job.py': `exec(code)\n${FROM_CONFIG}`, 'config.py': NAMES }],
  [
    'a third module mutates it',
    {
      'job.py': `import setup_job\n${FROM_CONFIG}`,
      'setup_job.py': 'import plugin\n',
      'plugin.py': 'from config import NAMES\nNAMES.append(x)\n',
      'config.py': NAMES
    }
  ],
  [
    'sys.path is computed',
    { 'job.py': `import sys\nsys.path.insert(0, home)\n${FROM_CONFIG}`, 'config.py': NAMES }
  ],
  ['two roots have the module', { 'config.py': NAMES, 'src/config.py': NAMES }],
  [
    'the imports form a cycle',
    { 'config.py': 'from other import NAMES\n', 'other.py': 'from config import NAMES\n' }
  ],
  ['the module has a syntax error', { 'config.py': `${NAMES}def broken(:\n` }],
  ['the module is huge', { 'config.py': NAMES + '# padding\n'.repeat(60_000) }]
])('does not trust a constant if %s', (_, files) => {
  expect(getOutcome({ 'job.py': FROM_CONFIG, ...files })).toBe('guarded');
});

test('sees a dependency through the global of an imported function', () => {
  const files = {
    'job.py': `from helpers import scale\n${loopWith('scale')}`,
    'helpers.py': HELPERS.replace('"x"', '"a"')
  };
  expect(getOutcome(files)).toBe('refused');
});

test("a guard never names another module's variable", () => {
  writeFiles({
    'job.py': `from helpers import scale\nSOURCE = load()\n${loopWith('scale')}`,
    'helpers.py': HELPERS.replace('"x"', 'str(load())')
  });
  expect(checkPaths('job.py')[0].rewrite).toBeNull();
  runCli('fix job.py');
  expect(readFile('job.py').match(/SOURCE/g)).toHaveLength(1);
});

test('sees that an imported function changes the session', () => {
  const files = {
    'job.py': `from helpers import scale, use_zone\n${loopWith('scale')}    zone = use_zone(c)\n`,
    'helpers.py': `${HELPERS}from session import configure\ndef use_zone(c):\n    return configure(c)\n`,
    'session.py': 'def configure(c):\n    return spark.conf.set("spark.sql.session.timeZone", c)\n'
  };
  expect(getOutcome(files)).toBe('refused');
  expect(checkPaths('job.py')[0].reason).toContain('use_zone');
});
