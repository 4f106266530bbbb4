/** The input and output types of a probe session. */
import type { ICellOutline, IChoice, IFinding } from '../core';
import type { ILoopLocation } from './protocol';

type KernelRuleId = 'deep-plan' | 'unknown-column';

export interface IRunResult {
  readonly outcome: 'done' | 'failed';
  readonly isSlow: boolean;
  /** The exception's name and text. */
  readonly error: string;
}

/** One execution of a cell. */
export interface ICellRun {
  readonly cellId: string;
  readonly source: string;
  readonly outline: ICellOutline;
  /** Whether `source` came from one of our rewrites. */
  readonly isRewrite: boolean;
  /** Set when the kernel replies, unless it skipped the cell because an earlier one failed. */
  result?: IRunResult;
}

export interface IKernelFinding extends Omit<IFinding, 'rule' | 'choices'> {
  readonly rule: KernelRuleId;
  readonly choices: readonly Omit<IChoice, 'id'>[];
}

/** A note on a cell's badge that links to the cell `cellId`. */
export interface IKernelNote {
  readonly label: string;
  readonly text: string;
  readonly cellId: string;
}

/** The findings and notes that a probe produced for one run. */
export interface IProbeResult {
  readonly run: ICellRun;
  readonly findings: readonly IKernelFinding[];
  /** The likeliest cause of the run's `deep-plan` finding. */
  readonly loop: ILoopLocation | null;
  readonly planOrigin: IKernelNote | null;
  readonly depthChange: IKernelNote | null;
}
