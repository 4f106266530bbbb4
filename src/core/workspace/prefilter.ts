import { RULE_METHODS } from '../rule-catalog';
import { findStringEnd } from '../syntax/logical-lines';
import { findLineEnd, matchAt } from '../text/lines';

const METHOD = new RegExp(
  String.raw`\.[\s\\]*(?:${[...new Set(Object.values(RULE_METHODS).flat())].join('|')})\b`
);
const TOKEN = new RegExp(`${METHOD.source}|^# MAGIC\\b|#|"""|'''|["']|^[ \\t]*[%!]`, 'gm');

/** False only for a cell or script that cannot hold a finding, which then needs no parse. */
export function mayHaveFindings(text: string): boolean {
  return METHOD.test(text) && hasCallInCode(text);
}

/** Libraries show these methods in their docstrings far more often than they call them. */
function hasCallInCode(text: string): boolean {
  for (let position = 0, token; (token = matchAt(TOKEN, text, position));) {
    const [symbol] = token;
    if (symbol === '#') {
      position = findLineEnd(text, token.index);
    } else if (symbol[0] === '"' || symbol[0] === "'") {
      position = findStringEnd(text, TOKEN.lastIndex, symbol);
    } else {
      // A call, or a magic, after which a quote need not open a string.
      return true;
    }
  }
  return false;
}

/** False for a cell that has no loop, and so cannot apply another cell's function in one. */
export function mayCallHelper(text: string): boolean {
  return /^[ \t]*(?:# MAGIC[ \t]+)?(?:for|while)\b/m.test(text);
}
