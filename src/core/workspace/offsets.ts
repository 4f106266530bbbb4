/** Converts offsets from a cell's Python code, without prompts or `# MAGIC` prefixes, to its source. */
import type { EmbeddedCode } from '../syntax/embedded-code';
import type { IEdit } from '../text/edits';
import type { IFinding } from '../types';
import type { ICellOutline } from './outline/types';

/** Converts the offsets of `finding` from `embedded.code` to the cell's source. */
export function mapFinding(finding: IFinding, embedded: EmbeddedCode): IFinding {
  // A getter, so that the edits are still generated only on demand.
  const mapEdits = <Change extends { edits: readonly IEdit[] }>(change: Change): Change =>
    Object.create(Object.prototype, {
      ...Object.getOwnPropertyDescriptors(change),
      edits: { enumerable: true, get: () => change.edits.map(edit => embedded.mapEdit(edit)) }
    });
  return embedded.hasPrefixes
    ? {
        ...finding,
        range: embedded.mapRange(finding.range),
        rewrite: finding.rewrite && mapEdits(finding.rewrite),
        choices: finding.choices.map(mapEdits)
      }
    : finding;
}

export function mapOutline(outline: ICellOutline, embedded: EmbeddedCode): ICellOutline {
  return {
    ...outline,
    assigned: new Map(
      [...outline.assigned].map(([name, range]) => [name, embedded.mapRange(range)])
    ),
    stackingCalls: outline.stackingCalls.map(call => ({
      ...call,
      range: embedded.mapRange(call.range)
    })),
    nameArguments: outline.nameArguments.map(argument => ({
      ...argument,
      range: embedded.mapRange(argument.range)
    }))
  };
}
