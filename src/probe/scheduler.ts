/** Decides where to insert probes between queued cells. One always follows the last cell. */
import type { ICellOutline } from '../core';
import type { ICellRun } from './types';

const SPARK_PATTERN = /spark(?:\b|_|session|context)|snowpark|\.withColumn/i;

export function mentionsSpark(source: string): boolean {
  return SPARK_PATTERN.test(source);
}

const IMPORT_PATTERN =
  /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import\b|import[ \t]+([^#;\r\n]+)|(%run)\b)/gm;

/** Common modules that never return a Spark session. */
const NON_SPARK_MODULES = new Set(
  `IPython __future__ abc argparse asyncio collections contextlib copy csv dataclasses datetime
  decimal enum functools glob gzip hashlib io ipywidgets itertools json logging math matplotlib numpy
  operator os pandas pathlib pickle plotly polars pprint random re requests scipy seaborn shutil
  signal sklearn socket statistics statsmodels string subprocess sys tempfile tensorflow textwrap
  threading time torch tqdm types typing urllib uuid warnings`.split(/\s+/)
);

/** Whether `source` mentions Spark, or loads code that may provide a session. */
export function mayUseSpark(source: string): boolean {
  return (
    mentionsSpark(source) ||
    source
      .matchAll(IMPORT_PATTERN)
      .flatMap(([, from, modules, magic]) => (from ?? modules ?? magic).split(','))
      .some(module => !NON_SPARK_MODULES.has(module.trim().split(/[.\s]/, 1)[0]))
  );
}

export class ProbeScheduler {
  /** Variables that may hold a DataFrame, or an object that creates one. */
  private readonly _sparkVariables = new Set<string>();
  /** The variables that must keep their frames until a probe has looked up their columns. */
  private readonly _witnesses = new Set<string>();
  /** `unmeasured`: frames may have changed since the last probe, or there has been none. */
  private _sinceLastProbe: 'none' | 'unmeasured' | 'candidate' = 'unmeasured';

  /** A cell that may build a deep plan gets a probe before and after it, to isolate its effects. */
  needsProbeBefore(source: string, outline: ICellOutline): boolean {
    return (
      this._sinceLastProbe === 'candidate' ||
      (this._sinceLastProbe === 'unmeasured' && this.isCandidate(source, outline)) ||
      (this._witnesses.size > 0 && !outline.writes?.isDisjointFrom(this._witnesses))
    );
  }

  isCandidate(source: string, outline: ICellOutline): boolean {
    return outline.mayStack && this._usesSpark(source, outline);
  }

  recordRun({ source, outline }: ICellRun): void {
    if (!this._usesSpark(source, outline)) {
      return;
    }
    this.recordCell(source, outline);
    this._sinceLastProbe =
      outline.mayStack || this._sinceLastProbe === 'candidate' ? 'candidate' : 'unmeasured';
    for (const { variable } of outline.nameArguments.flatMap(argument => argument.witnesses)) {
      this._witnesses.add(variable);
    }
  }

  /** Records the variables of a cell that has run, or may have run before the page loaded. */
  recordCell(source: string, outline: ICellOutline): void {
    if (this._usesSpark(source, outline)) {
      this.addSparkVariables(outline.writes ?? outline.assigned.keys());
    }
  }

  recordExternalCode(): void {
    if (this._sinceLastProbe === 'none') {
      this._sinceLastProbe = 'unmeasured';
    }
  }

  recordProbe(): void {
    this._sinceLastProbe = 'none';
    this._witnesses.clear();
  }

  addSparkVariables(sparkVariables: Iterable<string>): void {
    for (const name of sparkVariables) {
      this._sparkVariables.add(name);
    }
  }

  private _usesSpark(source: string, { reads }: ICellOutline): boolean {
    return mayUseSpark(source) || !reads.isDisjointFrom(this._sparkVariables);
  }
}
