/** The loop rules, where a loop carries its frame through a function that makes the call. */
import { flowsInto, getLoopFlow } from '../dependence/loop-flow';
import { matchHelperCall } from '../lowering/helper-calls';
import { FINDING_MESSAGES } from '../messages';
import { refuse } from '../planning/plan';
import type { ICallSite } from '../pyspark/call-sites';
import { isSparkFrame, isSparkSite } from '../pyspark/frame-inference';
import { findMentions } from '../semantic/definitions';
import type { Program } from '../semantic/program';
import { getAccessPath, getChainBase } from '../syntax/access-paths';
import { bindArguments, listParameterNames } from '../syntax/arguments';
import type { Expr, ICall, IFunction, ILambda, IModule, Node } from '../syntax/ast';
import {
  getMethodName,
  getStatement,
  isDefinition,
  isKeyword,
  listEnclosingLoops,
  walkAncestors
} from '../syntax/walk';
import { contains } from '../text/ranges';
import { listUncarriedSites, LOOP_RULES } from './carried-loops';
import { isCarriedHelperCall } from './inlined-loops';
import type { IDiagnostic, IRuleContext } from './rule';
import { getMethodStart } from './rule';

type Helper = IFunction | ILambda;

/** One use of a helper on a frame. */
interface IApplication {
  readonly call: ICall;
  readonly frame: Expr;
  readonly module: IModule;
}

export function checkHelperLoops(context: IRuleContext): IDiagnostic[] {
  const { program, module, source } = context;
  // A call that takes a whole batch is not a per-column call.
  const single = listUncarriedSites(context).filter(
    site => !site.takesDict && site.args.every(node => node.kind !== 'starred')
  );
  const byHelper = Map.groupBy(
    // The first call of a chain represents its statement.
    [...Map.groupBy(single, site => `${site.statement.from} ${site.kind}`).values()].map(
      ([site]) => site
    ),
    findHelper
  );
  return [...byHelper].flatMap(([helper, sites]) =>
    [...Map.groupBy(helper ? sites : [], site => site.kind)].flatMap(([kind, [site]]) => {
      const carrying = listApplications(context, helper!, site).find(
        application => isCarried(application) && !isInlined(program, application)
      );
      const isSpark =
        carrying &&
        (isSparkSite(program, module, site) ||
          (kind === 'drop' &&
            isSparkFrame(program, carrying.module, getChainBase(carrying.frame))));
      const suppressionOffsets =
        carrying?.module === module ? listSuppressionOffsets(carrying.call) : [];
      if (
        !isSpark ||
        !context.isEnabled(LOOP_RULES[kind], [getMethodStart(site), ...suppressionOffsets])
      ) {
        return [];
      }
      const { call, frame, module: ownerModule } = carrying;
      const getText = (node: Node): string => ownerModule.text.slice(node.from, node.to);
      const outcome = refuse('inHelper', source.getText(site.call), site.method);
      const message = FINDING_MESSAGES.helperLoop(
        outcome.reason,
        getText(call),
        site.method,
        getText(getChainBase(frame))
      );
      return { site, severity: 'warning', message, outcome };
    })
  );
}

/** The function that makes this call once, on one of its parameters, and returns the result. */
function findHelper({ call, receiver, statement }: ICallSite): Helper | undefined {
  const helper = [...walkAncestors(call)].find(isDefinition);
  const frame = getAccessPath(getChainBase(receiver));
  if (
    (helper?.kind !== 'function' && helper?.kind !== 'lambda') ||
    !helper.parameters.some(parameter => parameter.name.id === frame) ||
    listEnclosingLoops(call).length > 0
  ) {
    return undefined;
  } else if (helper.kind === 'lambda') {
    return flowsInto(call, helper.body) ? helper : undefined;
  }
  const getReturnValue = (node: Node | undefined): Expr | undefined =>
    node?.kind === 'simple' && isKeyword(node, 'return') ? node.operands[0] : undefined;
  const own = getReturnValue(statement);
  const returnsTarget = (node: Node): boolean => {
    const value = node.from >= statement.to ? getReturnValue(node) : undefined;
    return (
      !!value &&
      statement.kind === 'assign' &&
      getAccessPath(getChainBase(value)) === getAccessPath(statement.targets[0])
    );
  };
  const isReturned = own
    ? flowsInto(call, own)
    : statement.kind === 'assign' &&
      flowsInto(call, statement.value) &&
      [statement, ...walkAncestors(statement)].some(
        node => node.kind === 'block' && contains(helper, node) && node.body.some(returnsTarget)
      );
  return isReturned ? helper : undefined;
}

function listApplications(
  { program, module }: IRuleContext,
  helper: Helper,
  site: ICallSite
): IApplication[] {
  const name = getAccessPath(getChainBase(site.receiver));
  const position = helper.parameters.findIndex(parameter => parameter.name.id === name);
  const isMethod = helper.parent?.parent?.kind === 'class';
  const mentions =
    helper.kind === 'lambda'
      ? [{ node: helper, module }]
      : isMethod
        ? findMentions(program, helper.name.id)
            .filter(
              node =>
                getAccessPath(node) === `self.${helper.name.id}` &&
                [...walkAncestors(node)].includes(helper.parent!)
            )
            .map(node => ({ node, module }))
        : program.getVariable(module, helper.name).reads;
  const index = position - Number(isMethod && helper.parameters[0].name.id === 'self');
  return mentions.flatMap(({ node, module: ownerModule }) => {
    const call = node.parent;
    if (call?.kind !== 'call') {
      return [];
    }
    const frame =
      call.callee === node
        ? bindArguments(call, listParameterNames(helper).slice(position - index))[index]
        : getMethodName(call) === 'transform' && call.callee.kind === 'attribute' && index === 0
          ? call.callee.object
          : undefined;
    return frame ? [{ call, frame, module: ownerModule }] : [];
  });
}

function isCarried({ call, frame }: IApplication): boolean {
  const statement = getStatement(call);
  return listEnclosingLoops(statement).some(loop =>
    getLoopFlow(loop).carries({ call, receiver: frame, statement })
  );
}

/** Such a loop is reported where it stands. */
function isInlined(program: Program, { call, module }: IApplication): boolean {
  const helperCall = matchHelperCall(program, module, getStatement(call));
  return helperCall?.call === call && isCarriedHelperCall(program, module, helperCall);
}

function listSuppressionOffsets(call: ICall): number[] {
  return [call.from, ...listEnclosingLoops(call).map(loop => loop.from)];
}
