/** What a notebook's metadata says about where it runs. Its cells' text is read elsewhere. */
import type { IOptions } from '../types';

type IHost = Pick<IOptions, 'dialect' | 'defaultLanguage' | 'hostSparkVersion' | 'isRemote'>;

/** aws-glue-sessions starts Glue 4.0 unless the notebook selects a version. */
const GLUE_DEFAULT = { version: '3.3', source: "Glue's default version, 4.0" };

const DATABRICKS = 'application/vnd.databricks.v1+notebook';

/** Covers `python3`, sparkmagic's `pyspark` and Glue's `Python_Glue_Session`. */
const PYTHON = /python|pyspark/i;

/** Scala and R kernels, for a notebook that names a kernel but no language. */
const OTHER_KERNEL = /^(?:(?:glue_|synapse_)?sparkr?(?:kernel)?|ir)$|scala|spylon/i;

/** sparkmagic, Glue and Synapse. */
const REMOTE_KERNEL = /^(?:py)?spark\w*kernel$|^(?:glue|synapse)_/;

/** A notebook that names no language is taken to be Python. */
export function readHost(metadata: unknown): IHost {
  const kernel = getText(metadata, 'kernelspec', 'name');
  const language =
    getText(metadata, DATABRICKS, 'language') ||
    getText(metadata, 'microsoft', 'language') ||
    getText(metadata, 'language_info', 'name') ||
    getText(metadata, 'kernelspec', 'language');
  const isPython = language ? PYTHON.test(language) : !OTHER_KERNEL.test(kernel);
  const host = {
    ...(!isPython && ({ defaultLanguage: 'other' } as const)),
    ...(REMOTE_KERNEL.test(kernel) && { isRemote: true })
  };
  if (getValue(metadata, DATABRICKS)) {
    return { ...host, dialect: 'databricks' };
  }
  if (kernel.startsWith('synapse_') || getValue(metadata, 'a365ComputeOptions')) {
    const version = getText(metadata, 'a365ComputeOptions', 'sparkVersion');
    const hostSparkVersion = { version, source: "the notebook's Synapse pool" };
    return { ...host, dialect: 'synapse', ...(isSparkVersion(version) && { hostSparkVersion }) };
  }
  const isGlue = kernel.startsWith('glue_') || language === 'Python_Glue_Session';
  return { ...host, dialect: 'ipython', ...(isGlue && { hostSparkVersion: GLUE_DEFAULT }) };
}

/** Returns the indices of the cells that papermill's, Synapse's or Fabric's caller overrides. */
export function findParameterCells(cellMetadata: readonly unknown[]): number[] {
  return cellMetadata.flatMap((metadata, index) => {
    const tags = [getValue(metadata, 'tags')].flat();
    return tags.includes('parameters') || tags.includes('injected-parameters') ? [index] : [];
  });
}

/** Returns true if a file named `fileName` may pin the project's PySpark version. */
export function isPinFile(fileName: string): boolean {
  return /^(?:requirements.*\.txt|pyproject\.toml)$/.test(fileName);
}

/** Returns true if a file named `fileName` may configure the project's line length. */
export function isStyleFile(fileName: string): boolean {
  return /^(?:\.?ruff|pyproject)\.toml$/.test(fileName);
}

/** Accepts `3.5`, `4.1.2` and what builds report, such as `3.5.1-amzn-0` or `4.0.0.dev2`. */
export function isSparkVersion(text: string): boolean {
  return /^[1-9]\.\d+(?:\.\d+(?:[.+-][\w.+-]+)?)?$/.test(text);
}

function getText(json: unknown, ...path: string[]): string {
  const value = getValue(json, ...path);
  return typeof value === 'string' ? value : '';
}

function getValue(json: unknown, ...path: string[]): unknown {
  return path.reduce((value, key) => (value as Record<string, unknown> | null)?.[key], json);
}
