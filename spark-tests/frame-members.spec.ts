/** Compares the table of DataFrame members with each engine's PySpark. It needs no Spark session. */
import { execFileSync } from 'node:child_process';
import {
  hasMemberTrait,
  isFrameMember,
  listMembers,
  type MemberTrait
} from '../src/core/pyspark/frame-members';
import type { IEngine } from './spark';

declare const ENGINE: IEngine;

interface IMember {
  readonly parameters: readonly { name: string; type: string; isVariadic: boolean }[];
  readonly returnType: string;
}

interface IInstalledMembers {
  readonly frame: Readonly<Record<string, IMember>>;
  readonly groupedFrame: Readonly<Record<string, IMember>>;
  readonly attributeNames: readonly string[];
  readonly pandasNames: readonly string[];
}

type Predicate = (member: IMember, name: string) => boolean;

interface ITraitCheck {
  /** Holds for every member that has the trait. */
  readonly necessary: Predicate;
  /** A member that has any trait and satisfies this must have the trait too. */
  readonly sufficient?: Predicate;
}

/** The major version of each member that the table has and only one major version defines. */
const VERSION_SPECIFIC: Readonly<Record<string, number>> = { toArrow: 4, to_pandas_on_spark: 3 };
/** These return a frame, but the analysis treats their result as unknown, which is safe. */
const UNKNOWN_RESULTS = new Set(['hint', 'sortWithinPartitions', 'transform']);

const installed: IInstalledMembers = JSON.parse(
  execFileSync(ENGINE.python, ['-W', 'ignore', 'describe_members.py', ...ENGINE.flags], {
    cwd: __dirname,
    encoding: 'utf8'
  })
);
const members = { ...installed.groupedFrame, ...installed.frame };

// PySpark's subclasses import the base class as `ParentDataFrame`.
const returnsFrame: Predicate = ({ returnType }) =>
  /^((Parent)?DataFrame|GroupedData)$/.test(returnType);
const returnsFrameOrAccessor: Predicate = (member, name) =>
  returnsFrame(member, name) || member.returnType.endsWith('DataFrameNaFunctions');
const returnsPandas: Predicate = ({ returnType }) => returnType.startsWith('Pandas');
const returnsRows: Predicate = ({ returnType }) =>
  /\b(Row|Table|PandasDataFrameLike)\b/.test(returnType) && !returnType.includes('RDD');
const takesFrame: Predicate = ({ parameters }) =>
  parameters.some(({ type }) => /DataFrame\b/.test(type));
const derivesFromOneFrame: Predicate = (member, name) =>
  returnsFrameOrAccessor(member, name) && !takesFrame(member, name);
const combinesFrames: Predicate = (member, name) =>
  returnsFrame(member, name) && takesFrame(member, name);
const takesSql: Predicate = ({ parameters: [first] }) =>
  /^(condition|expr)$/.test(first?.name) && /\b(str|ColumnOrName)\b/.test(first.type);
const isJoin: Predicate = (member, name) => combinesFrames(member, name) && /join/i.test(name);
const isCheckpoint: Predicate = ({ parameters }) => parameters.some(({ name }) => name === 'eager');

const CHECKS: Readonly<Record<MemberTrait, ITraitCheck>> = {
  transforms: {
    necessary: returnsFrame,
    sufficient: (member, name) => returnsFrame(member, name) && !UNKNOWN_RESULTS.has(name)
  },
  action: { necessary: ({ returnType }) => !/(DataFrame|GroupedData|Column)\b/.test(returnType) },
  returnsRows: { necessary: returnsRows, sufficient: returnsRows },
  sparkOnly: { necessary: (_, name) => !installed.pandasNames.includes(name) },
  keepsLibrary: { necessary: returnsFrameOrAccessor },
  leavesSpark: { necessary: returnsPandas, sufficient: returnsPandas },
  rowsOnly: { necessary: derivesFromOneFrame },
  narrows: { necessary: (member, name) => !takesFrame(member, name) && !returnsRows(member, name) },
  listsColumns: {
    necessary: (member, name) =>
      derivesFromOneFrame(member, name) && member.parameters.some(({ isVariadic }) => isVariadic)
  },
  addsNoColumn: { necessary: derivesFromOneFrame },
  extendsPlan: {
    necessary: (member, name) => returnsFrameOrAccessor(member, name) && !isCheckpoint(member, name)
  },
  keepsNamesUnique: { necessary: derivesFromOneFrame },
  combines: { necessary: combinesFrames, sufficient: combinesFrames },
  joins: { necessary: isJoin, sufficient: isJoin },
  checkpoints: { necessary: isCheckpoint, sufficient: isCheckpoint },
  takesSql: { necessary: takesSql, sufficient: takesSql },
  takesNames: {
    necessary: ({ parameters }) =>
      parameters.some(
        ({ type, isVariadic }) => isVariadic || /\b(List|Dict|Sequence)\[/i.test(type)
      )
  }
};

const traits = Object.keys(CHECKS) as MemberTrait[];
const classifiedNames = [...new Set(traits.flatMap(listMembers))];

/** Returns the members for which `hasTrait` contradicts the signature. */
function findMisclassified(trait: MemberTrait, hasTrait: (name: string) => boolean): string[] {
  const { necessary, sufficient } = CHECKS[trait];
  return classifiedNames.filter(
    name =>
      name in members &&
      (hasTrait(name) ? !necessary(members[name], name) : sufficient?.(members[name], name))
  );
}

test('the table lists every public member, so that none is read as a column', () => {
  const names = [...Object.keys(installed.frame), ...installed.attributeNames];
  expect(names).toEqual(expect.arrayContaining(['withColumn', 'columns', 'is_cached']));
  expect(names.filter(name => !name.startsWith('_') && !isFrameMember(name))).toEqual([]);
});

test('every member that has a trait exists', () => {
  const expectedNames = classifiedNames.filter(
    name => (VERSION_SPECIFIC[name] ?? ENGINE.major) === ENGINE.major
  );
  expect(expectedNames.filter(name => !(name in members))).toEqual([]);
});

test('every member that returns rows has a trait, so that names from rows get a check', () => {
  const names = Object.keys(installed.frame).filter(name => returnsRows(members[name], name));
  expect(names.filter(name => !classifiedNames.includes(name))).toEqual([]);
});

test.each(traits)('the trait %s agrees with the signatures', trait => {
  expect(findMisclassified(trait, name => hasMemberTrait(name, trait))).toEqual([]);
});

test.each<[MemberTrait, string]>([
  ['transforms', 'count'],
  ['transforms', 'where'],
  ['action', 'select'],
  ['returnsRows', 'tail'],
  ['sparkOnly', 'fillna'],
  ['addsNoColumn', 'join'],
  ['combines', 'unionByName'],
  ['extendsPlan', 'checkpoint'],
  ['takesSql', 'filter']
])('inverting the trait %s of %s is detected', (trait, inverted) => {
  const hasTrait = (name: string) => hasMemberTrait(name, trait) !== (name === inverted);
  expect(findMisclassified(trait, hasTrait)).toEqual([inverted]);
});
