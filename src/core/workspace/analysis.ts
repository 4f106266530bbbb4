/** The memoized queries on one exact state of a document. */
import { memoizeQuery } from '../collections';
import { CHOICE_MESSAGES } from '../messages';
import type { ISparkTarget } from '../pyspark/versions';
import { findDeclaredSparkVersion, getSparkTarget } from '../pyspark/versions';
import { checkCell } from '../rules/registry';
import type { IIgnoreTarget } from '../rules/suppressions';
import { createIgnoreEdits } from '../rules/suppressions';
import type { Program } from '../semantic/program';
import type { EmbeddedCode } from '../syntax/embedded-code';
import type { IEdit } from '../text/edits';
import type { IRange } from '../text/ranges';
import { contains } from '../text/ranges';
import type { Formatter, IChoice, IFinding, IOptions, ISparkVersion } from '../types';
import type { HelperDelivery } from './helper/delivery';
import { chooseHelperDelivery } from './helper/delivery';
import { mapFinding, mapOutline } from './offsets';
import { outlineCell } from './outline/outline';
import type { ICellOutline } from './outline/types';
import { hasSuppressedLoop, listPlanSources } from './plan-sources';
import { mayCallHelper, mayHaveFindings } from './prefilter';
import type { IDocumentState } from './state';
import type { IAnalysis } from './types';

export class Analysis implements IAnalysis {
  private readonly target: ISparkTarget;
  private readonly program: Program;
  private readonly embedded: readonly EmbeddedCode[];
  private readonly options: IOptions;

  constructor(
    private readonly state: IDocumentState,
    private readonly formatter?: Formatter,
    private delivery?: HelperDelivery
  ) {
    ({ program: this.program, embedded: this.embedded, options: this.options } = state);
    this.target = getSparkTarget(this.program.texts, this.options);
  }

  parseCell(cell: number): void {
    this.program.getCell(cell);
  }

  getFindings(cell: number): readonly IFinding[] {
    return this.queryFindings(this, cell);
  }

  createIgnoreEdits(cell: number, findings: readonly IIgnoreTarget[]): IEdit[] {
    const embedded = this.embedded[cell];
    const targets = findings.map(({ rule, range }) => ({
      rule,
      range: embedded.unmapRange(range)
    }));
    return createIgnoreEdits(this.program.getCell(cell).module, targets).map(edit => ({
      ...edit,
      ...embedded.mapRange(edit)
    }));
  }

  derivesFromReportedLoop(cell: number, range: IRange): boolean {
    const { program, embedded } = this;
    return listPlanSources(program, cell, embedded[cell].unmapRange(range).from).some(
      source =>
        hasSuppressedLoop(program, source) ||
        this.getFindings(source.cell).some(
          finding =>
            finding.severity === 'warning' &&
            finding.rule !== 'unused-result' &&
            contains(embedded[source.cell].mapRange(source.statement), finding.range)
        )
    );
  }

  getOutline(cell: number): ICellOutline {
    return this.queryOutline(this, cell);
  }

  getSkipReason(cell: number): string | null {
    return (this.isRelevant(cell) && this.program.getCell(cell).module.skipReason) || null;
  }

  getDeclaredSparkVersion(): ISparkVersion | undefined {
    return findDeclaredSparkVersion(this.program.texts, this.options);
  }

  private isRelevant(cell: number): boolean {
    const { program } = this;
    return (
      mayHaveFindings(program.texts[cell]) ||
      (mayCallHelper(program.texts[cell]) && this.queryDefinesHelper(this))
    );
  }

  /** Withdraws the helper form if the class cannot be delivered. A refusal says whether it is available. */
  private runRules(cell: number): readonly IFinding[] {
    const { program, options, target, formatter } = this;
    const findings = checkCell(program, cell, options, target, formatter);
    if (
      !findings.some(
        ({ rewrite, choices }) => rewrite?.kind === 'helper' || choices.some(isHelperChoice)
      )
    ) {
      return findings;
    }
    const delivery = (this.delivery ??= chooseHelperDelivery(this.state));
    if (delivery.kind !== 'unavailable') {
      return findings.map(finding => appendHelperNote(finding, CHOICE_MESSAGES.helperAvailable));
    }
    const remaining = options.helper
      ? checkCell(program, cell, { ...options, helper: undefined }, target, formatter)
      : findings;
    return remaining.map(finding => ({
      ...appendHelperNote(finding, CHOICE_MESSAGES.helperUnavailable(delivery.cause)),
      choices: finding.choices.filter(choice => !isHelperChoice(choice))
    }));
  }

  private readonly queryDefinesHelper = memoizeQuery((_: Analysis) =>
    this.program.texts.some(text => text.includes('def ') && mayHaveFindings(text))
  );

  private readonly queryFindings = memoizeQuery((_: Analysis, cell: number) =>
    this.isRelevant(cell)
      ? this.runRules(cell).map(finding => mapFinding(finding, this.embedded[cell]))
      : []
  );

  private readonly queryOutline = memoizeQuery((_: Analysis, cell: number) =>
    mapOutline(outlineCell(this.program, cell), this.embedded[cell])
  );
}

function isHelperChoice({ id }: IChoice): boolean {
  return id === 'helper-form';
}

/** Appends `note` to the reason of a refusal that has the helper form as a choice. */
function appendHelperNote(finding: IFinding, note: string): IFinding {
  const { reason, choices } = finding;
  return reason && choices.some(isHelperChoice)
    ? { ...finding, reason: { ...reason, text: `${reason.text} ${note}` } }
    : finding;
}
