/** Helpers shared by live runs and runs from metadata. */
import type { IRunError, Outcome } from './types';

/** Parses a kernel protocol timestamp. Returns null if `value` is missing or invalid. */
export function parseDate(value: unknown): number | null {
  // `Date.parse` alone would find a date in text such as `3`.
  if (typeof value !== 'string' || !/^\d{4}-/.test(value)) {
    return null;
  }
  // xeus omits the leading zeros of its microseconds. Three digits are other kernels' milliseconds.
  const date = Date.parse(value.replace(/(?<=\.)\d{4,5}(?=Z$)/, digits => digits.padStart(6, '0')));
  return Number.isNaN(date) ? null : date;
}

/** Returns the earlier start, because xeus sets a reply's `started` when it replies. */
export function selectStartDate(replyDate: number | null, inputDate: number | null): number | null {
  return replyDate === null ? inputDate : Math.min(replyDate, inputDate ?? replyDate);
}

/** What an interrupt raises in Python, Julia and R kernels. IPython cancels a top-level `await`. */
const INTERRUPT_ERROR_NAMES = [
  'KeyboardInterrupt',
  'CancelledError',
  'InterruptException',
  'interrupt'
];

/** The message of `CalledProcessError` for a script, such as `%%bash`, that SIGINT has ended. */
const SIGINT_EXIT_PATTERN = /(died with <Signals\.SIGINT: 2>|non-zero exit status 130)\.$/;

/** IPython handles the interrupt of `!command` or `%%script`, and reports it only as output. */
const INTERRUPT_OUTPUT_PATTERN = /(\^C\r\n|^Process (is|was) interrupted\.\n)$/;

export function isInterruptOutput(text: string): boolean {
  return INTERRUPT_OUTPUT_PATTERN.test(text.slice(-40));
}

export function getOutcome(error: IRunError | null): Outcome {
  if (!error) {
    return 'done';
  }
  return INTERRUPT_ERROR_NAMES.includes(error.name) || SIGINT_EXIT_PATTERN.test(error.text)
    ? 'interrupted'
    : 'failed';
}
