/** The rules, each with the methods whose calls it reports. This file loads before the analysis does. */

export const RULE_METHODS = {
  'with-column-loop': ['withColumn', 'withColumns'],
  'rename-loop': ['withColumnRenamed', 'withColumnsRenamed'],
  'drop-loop': ['drop'],
  'with-column-chain': ['withColumn', 'withColumnRenamed', 'drop'],
  'unused-result': ['withColumn', 'withColumns', 'withColumnRenamed', 'withColumnsRenamed', 'drop']
} as const;

export type RuleId = keyof typeof RULE_METHODS;

export const RULE_IDS = Object.keys(RULE_METHODS) as readonly RuleId[];

/** Includes the rules of the kernel probe, which a configuration may also name. */
export const ALL_RULE_IDS: readonly string[] = [...RULE_IDS, 'deep-plan', 'unknown-column'];

/** Stands for every rule in a list of ids. */
export const EVERY_RULE = 'ALL';

export function findUnknownRuleId(ids: readonly string[]): string | undefined {
  return ids.find(id => id !== EVERY_RULE && !ALL_RULE_IDS.includes(id));
}
