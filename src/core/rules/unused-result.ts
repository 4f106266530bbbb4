/** `unused-result`: a call whose new frame is neither used nor displayed. */
import { CHOICE_MESSAGES, FINDING_MESSAGES } from '../messages';
import { refuse } from '../planning/plan';
import { isSparkSite } from '../pyspark/frame-inference';
import { catchesErrors } from '../semantic/error-handling';
import { programMentions } from '../semantic/program';
import { getAccessPath, getChainBase } from '../syntax/access-paths';
import type { Statement } from '../syntax/ast';
import { getBlock } from '../syntax/walk';
import type { IChoice } from '../types';
import type { IDiagnostic, IRuleContext } from './rule';
import { getMethodStart } from './rule';

const DISPLAYS_ALL = /ast_node_interactivity/;

export function checkUnusedResults(context: IRuleContext): IDiagnostic[] {
  const { program, module, source } = context;
  return context.sites
    .filter(({ statement, call }) => statement.kind === 'expression' && statement.value === call)
    .filter(
      site =>
        !isDisplayed(context, site.statement) &&
        // A test may make the call only to see it raise.
        !catchesErrors(site.statement) &&
        isSparkSite(program, module, site) &&
        context.isEnabled('unused-result', [site.statement.from, getMethodStart(site)])
    )
    .map(site => {
      const base = getChainBase(site.receiver);
      const frame = getAccessPath(base) && source.getText(base);
      const choices: IChoice[] = frame
        ? [
            {
              id: 'assign-result',
              label: CHOICE_MESSAGES.assignLabel,
              assumption: CHOICE_MESSAGES.assignAssumption(frame),
              edits: [source.createInsertion(site.statement.from, `${frame} = `)]
            }
          ]
        : [];
      const outcome = refuse('changesBehaviour', frame ?? 'df');
      return {
        site,
        severity: 'warning',
        message: FINDING_MESSAGES.unused(site.method),
        outcome,
        choices
      };
    });
}

/** A notebook shows the value of a cell's last expression. */
function isDisplayed({ program, module, options }: IRuleContext, statement: Statement): boolean {
  const { body, parent } = getBlock(statement);
  if (
    parent ||
    (options.dialect === 'script' && module.cellMarkers.length === 0) ||
    /^[ \t]*;/.test(module.text.slice(statement.to, statement.to + 20))
  ) {
    return false;
  }
  const next = body[body.indexOf(statement) + 1];
  return (
    !next ||
    module.cellMarkers.some(offset => statement.to <= offset && offset < next.from) ||
    programMentions(program, DISPLAYS_ALL)
  );
}
