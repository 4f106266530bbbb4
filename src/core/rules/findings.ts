/** Converts a rule's diagnostic to a finding. Edits are generated when they are first read. */
import { formatEdits } from '../codegen/formatter';
import { generateEdits } from '../codegen/generator';
import { memoizeQuery } from '../collections';
import type { IOrigin } from '../interpreter/values';
import { getOriginText } from '../interpreter/values';
import type { IContext } from '../lowering/context';
import { CAVEAT_MESSAGES, CHOICE_MESSAGES, EXPLANATIONS } from '../messages';
import type { Subject } from '../planning/guard-predicates';
import { getSubjectKey, listSubjects } from '../planning/guard-predicates';
import type {
  ILoopContext,
  IPlainPlan,
  IRewritePlan,
  Rationale,
  RewriteForm
} from '../planning/plan';
import type { ICallSite } from '../pyspark/call-sites';
import type { RuleId } from '../rule-catalog';
import type { IEdit } from '../text/edits';
import type { IRange } from '../text/ranges';
import type { Formatter, IChoice, IFinding, IRewrite } from '../types';
import type { IDiagnostic } from './rule';
import { getMethodStart } from './rule';

const MAX_NAMED_ASSUMPTIONS = 4;

export function createFinding(
  context: IContext,
  rule: RuleId,
  { site, range, severity, message, outcome, choices = [] }: IDiagnostic,
  formatter?: Formatter
): IFinding {
  const getEdits = memoizeQuery((form: RewriteForm): readonly IEdit[] => {
    const edits = generateEdits(form);
    return formatter ? formatEdits(context.source, edits, formatter) : edits;
  });
  return {
    rule,
    severity,
    range: range ?? getSiteRange(context, site),
    message,
    rewrite: outcome.kind === 'refusal' ? null : createRewrite(outcome, getEdits),
    reason: outcome.kind === 'refusal' ? outcome.reason : null,
    choices: [
      ...(outcome.helper ? [createHelperChoice(outcome.helper, getEdits)] : []),
      ...(outcome.plain ? [createPlainChoice(outcome.plain, getEdits)] : []),
      ...choices
    ]
  };
}

type EditGetter = (form: RewriteForm) => readonly IEdit[];

function createRewrite(
  { kind, form, rationale, caveat }: IRewritePlan,
  getEdits: EditGetter
): IRewrite {
  return {
    kind,
    explanation: explain(rationale),
    caveat:
      rationale.id === 'assumed' ? explain(rationale) : caveat ? CAVEAT_MESSAGES[caveat] : null,
    get edits() {
      return getEdits(form);
    }
  };
}

function createPlainChoice({ form, assumed }: IPlainPlan, getEdits: EditGetter): IChoice {
  return {
    id: 'plain-form',
    label: CHOICE_MESSAGES.plainLabel,
    assumption: describeAssumption(assumed),
    get edits() {
      return getEdits(form);
    }
  };
}

function createHelperChoice(form: RewriteForm, getEdits: EditGetter): IChoice {
  return {
    id: 'helper-form',
    label: CHOICE_MESSAGES.helperLabel,
    assumption: CHOICE_MESSAGES.helperAssumption,
    get edits() {
      return getEdits(form);
    }
  };
}

function describeAssumption(assumed: readonly IOrigin[]): string {
  return CHOICE_MESSAGES.plainAssumption(
    [...new Set(assumed.map(getOriginText))].slice(0, MAX_NAMED_ASSUMPTIONS)
  );
}

function explain(rationale: Rationale): string {
  switch (rationale.id) {
    case 'independent':
      return EXPLANATIONS.independent[rationale.kind];
    case 'idempotent':
    case 'columnBatch':
      return EXPLANATIONS[rationale.id];
    case 'assumed':
      return EXPLANATIONS.assumed(describeAssumption(rationale.assumed));
    case 'stages':
      return EXPLANATIONS.stages(rationale.callCount);
    case 'guarded': {
      const subjects = listSubjects(rationale.guard.predicates).map(subject =>
        describeSubject(rationale.context, subject)
      );
      return EXPLANATIONS.guarded([...new Set(subjects)]);
    }
    case 'folded': {
      const { columnName, context, predicates, maxDepth } = rationale.form;
      const name = columnName ?? context.source.getText(context.sites[0].args[0]);
      return maxDepth || predicates.length > 0
        ? EXPLANATIONS.foldedInChunks(name)
        : EXPLANATIONS.folded(name);
    }
  }
}

/** The subject in the user's own names, for a message. */
function describeSubject(context: ILoopContext, subject: Subject): string {
  return subject.kind === 'hoisted'
    ? context.source.getText(subject.node)
    : subject.kind === 'stringified'
      ? describeSubject(context, subject.value)
      : subject.kind === 'literal'
        ? subject.text
        : getSubjectKey(subject);
}

/** The call from its receiver on, or from its method's name in the middle of a chain. */
function getSiteRange({ source }: IContext, site: ICallSite): IRange {
  const { call, receiver } = site;
  const isWhole = receiver.kind !== 'call' && source.getLineEnd(call.from) > getMethodStart(site);
  return { from: isWhole ? call.from : getMethodStart(site), to: call.to };
}
