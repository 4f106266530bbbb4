/** The one table of DataFrame members. `npm run test:spark` compares it with the installed PySpark. */
import { createWordSet } from '../collections';

export type MemberTrait =
  /** Gives a DataFrame or a grouped frame. */
  | 'transforms'
  /** Runs the frame and gives plain data. */
  | 'action'
  /** Gives the values of rows. */
  | 'returnsRows'
  /** pandas and Polars have no such member. */
  | 'sparkOnly'
  /** Gives a frame of the same library, whichever that is. */
  | 'keepsLibrary'
  /** Converts to a frame of another library. */
  | 'leavesSpark'
  /** Selects, orders or groups rows by the columns that it names. */
  | 'rowsOnly'
  /** Its result depends only on the columns that it names. */
  | 'narrows'
  /** Its arguments list all columns of the result. */
  | 'listsColumns'
  /** Its result has no column that the frame did not have. */
  | 'addsNoColumn'
  /** Builds on the plan, where `checkpoint` or `transform` may replace it. */
  | 'extendsPlan'
  /** Cannot make two columns of one name. */
  | 'keepsNamesUnique'
  /** An argument may flow into the result as a frame. */
  | 'combines'
  /** Its result may have two columns of one name. */
  | 'joins'
  /** Truncates the plan. */
  | 'checkpoints'
  /** A string argument is SQL text. */
  | 'takesSql'
  /** Takes a list or dict of names, which it neither mutates nor retains. */
  | 'takesNames';

/** `pivot` is a member of a grouped frame. */
const MEMBERS: Readonly<Record<string, readonly MemberTrait[]>> = {
  agg: ['transforms', 'keepsLibrary', 'narrows', 'listsColumns', 'extendsPlan', 'takesNames'],
  alias: ['transforms', 'keepsLibrary', 'addsNoColumn', 'extendsPlan'],
  approxQuantile: ['action', 'narrows', 'takesNames'],
  cache: ['transforms', 'keepsLibrary', 'addsNoColumn', 'extendsPlan', 'keepsNamesUnique'],
  checkpoint: ['transforms', 'keepsLibrary', 'checkpoints'],
  coalesce: ['transforms', 'keepsLibrary', 'addsNoColumn', 'extendsPlan', 'keepsNamesUnique'],
  collect: ['action', 'returnsRows'],
  corr: ['action', 'narrows'],
  count: ['action', 'narrows'],
  cov: ['action', 'narrows'],
  createOrReplaceTempView: ['sparkOnly'],
  crossJoin: ['transforms', 'sparkOnly', 'extendsPlan', 'combines', 'joins'],
  describe: ['transforms', 'takesNames'],
  distinct: ['transforms', 'keepsLibrary', 'addsNoColumn', 'extendsPlan', 'keepsNamesUnique'],
  drop: [
    'transforms',
    'keepsLibrary',
    'addsNoColumn',
    'extendsPlan',
    'keepsNamesUnique',
    'takesNames'
  ],
  dropDuplicates: [
    'transforms',
    'sparkOnly',
    'addsNoColumn',
    'extendsPlan',
    'keepsNamesUnique',
    'takesNames'
  ],
  drop_duplicates: ['transforms', 'keepsLibrary', 'addsNoColumn', 'extendsPlan', 'takesNames'],
  dropna: [
    'transforms',
    'keepsLibrary',
    'addsNoColumn',
    'extendsPlan',
    'keepsNamesUnique',
    'takesNames'
  ],
  fillna: [
    'transforms',
    'keepsLibrary',
    'addsNoColumn',
    'extendsPlan',
    'keepsNamesUnique',
    'takesNames'
  ],
  filter: [
    'transforms',
    'keepsLibrary',
    'rowsOnly',
    'addsNoColumn',
    'extendsPlan',
    'keepsNamesUnique',
    'takesSql'
  ],
  first: ['action', 'returnsRows'],
  groupBy: ['transforms', 'sparkOnly', 'rowsOnly', 'extendsPlan', 'takesNames'],
  groupby: ['transforms', 'keepsLibrary', 'rowsOnly', 'extendsPlan', 'takesNames'],
  head: ['action', 'returnsRows'],
  hint: ['addsNoColumn', 'extendsPlan'],
  isEmpty: ['action', 'narrows'],
  join: ['transforms', 'keepsLibrary', 'extendsPlan', 'combines', 'joins'],
  limit: [
    'transforms',
    'keepsLibrary',
    'rowsOnly',
    'addsNoColumn',
    'extendsPlan',
    'keepsNamesUnique'
  ],
  localCheckpoint: ['transforms', 'sparkOnly', 'checkpoints'],
  na: ['keepsLibrary', 'addsNoColumn', 'extendsPlan', 'keepsNamesUnique'],
  orderBy: [
    'transforms',
    'sparkOnly',
    'rowsOnly',
    'addsNoColumn',
    'extendsPlan',
    'keepsNamesUnique',
    'takesNames'
  ],
  pandas_api: ['leavesSpark'],
  persist: ['transforms', 'keepsLibrary', 'addsNoColumn', 'extendsPlan', 'keepsNamesUnique'],
  pivot: ['transforms', 'takesNames'],
  printSchema: ['sparkOnly'],
  repartition: ['transforms', 'sparkOnly', 'addsNoColumn', 'extendsPlan', 'keepsNamesUnique'],
  replace: ['transforms', 'keepsLibrary', 'addsNoColumn', 'extendsPlan'],
  sample: ['transforms', 'keepsLibrary', 'addsNoColumn', 'extendsPlan'],
  select: ['transforms', 'keepsLibrary', 'narrows', 'listsColumns', 'extendsPlan', 'takesNames'],
  selectExpr: [
    'transforms',
    'sparkOnly',
    'narrows',
    'listsColumns',
    'extendsPlan',
    'takesSql',
    'takesNames'
  ],
  show: ['action'],
  sort: [
    'transforms',
    'keepsLibrary',
    'rowsOnly',
    'addsNoColumn',
    'extendsPlan',
    'keepsNamesUnique'
  ],
  sortWithinPartitions: ['addsNoColumn', 'extendsPlan'],
  summary: ['transforms', 'takesNames'],
  tail: ['returnsRows'],
  take: ['action', 'returnsRows'],
  toArrow: ['returnsRows'],
  toDF: ['transforms', 'sparkOnly', 'listsColumns', 'extendsPlan', 'takesNames'],
  toLocalIterator: ['returnsRows'],
  toPandas: ['action', 'returnsRows', 'sparkOnly', 'leavesSpark'],
  to_pandas_on_spark: ['leavesSpark'],
  transform: ['combines'],
  union: ['transforms', 'keepsLibrary', 'extendsPlan', 'combines'],
  unionAll: ['transforms', 'keepsLibrary', 'extendsPlan', 'combines'],
  unionByName: ['transforms', 'sparkOnly', 'extendsPlan', 'combines'],
  where: [
    'transforms',
    'keepsLibrary',
    'rowsOnly',
    'addsNoColumn',
    'extendsPlan',
    'keepsNamesUnique',
    'takesSql'
  ],
  withColumn: ['transforms', 'sparkOnly', 'keepsLibrary', 'extendsPlan', 'keepsNamesUnique'],
  withColumnRenamed: ['transforms', 'sparkOnly', 'keepsLibrary', 'extendsPlan'],
  withColumns: ['transforms', 'sparkOnly', 'extendsPlan', 'keepsNamesUnique', 'takesNames'],
  withColumnsRenamed: ['transforms', 'sparkOnly', 'extendsPlan', 'takesNames']
};

/** These use the whole frame in a way that is not modelled. Databricks adds `display`. */
const OTHER_MEMBERS =
  createWordSet(`asTable colRegex columns createGlobalTempView createOrReplaceGlobalTempView
  createTempView crosstab cube display dropDuplicatesWithinWatermark dtypes
  exceptAll executionInfo exists explain foreach foreachPartition freqItems
  groupingSets inputFiles intersect intersectAll isLocal isStreaming is_cached
  lateralJoin mapInArrow mapInPandas melt mergeInto metadataColumn nearestByJoin
  observe offset plot randomSplit rdd registerTempTable repartitionById
  repartitionByRange rollup sameSemantics sampleBy scalar schema semanticHash
  sparkSession sql_ctx stat storageLevel subtract to toJSON to_koalas transpose
  unpersist unpivot withMetadata withWatermark write writeStream writeTo zip
  zipWithIndex`);

/** Any other name after `df.` is a column. */
export function isFrameMember(name: string): boolean {
  return Object.hasOwn(MEMBERS, name) || OTHER_MEMBERS.has(name);
}

export function hasMemberTrait(name: string, trait: MemberTrait): boolean {
  return Object.hasOwn(MEMBERS, name) && MEMBERS[name].includes(trait);
}

export function listMembers(trait: MemberTrait): string[] {
  return Object.keys(MEMBERS).filter(name => hasMemberTrait(name, trait));
}
