/** Serializes a cell's new text as JSON, preserving the file's formatting and escapes. */
import { diffArrays } from 'diff';

interface ILine {
  text: string;
  /** The line's raw JSON, including any separators between its fragments. */
  json: string;
  /** The JSON between the previous line and this one: empty in a string, `",\n "` in a list. */
  separator: string | null;
}

interface IJsonLayout {
  readonly prefix: string;
  readonly lines: readonly ILine[];
  readonly suffix: string;
  /** The characters that the file writes as escapes, with the escape it uses. */
  readonly escapes: ReadonlyMap<string, string>;
}

/** `json` is a cell's `source`: a string, or a list of fragments. Unchanged lines keep their bytes. */
export function serializeSource(json: string, text: string): string {
  const { prefix, lines, suffix, escapes } = parseLayout(json);
  const defaultSeparator = prefix.includes('[') ? inferSeparator(prefix, lines) : '';
  const encode = (line: string): string =>
    line.replace(/[^\w ]/g, unit => escapes.get(unit) ?? escapeIfRequired(unit));

  const newLines: Omit<ILine, 'text'>[] = [];
  let oldIndex = 0;
  const oldLines = lines.map(line => line.text);
  for (const { added, removed, value } of diffArrays(oldLines, text.split(/(?<=\n)/))) {
    for (const line of value) {
      if (added) {
        newLines.push({ json: encode(line), separator: null });
      } else if (removed) {
        oldIndex++;
      } else {
        newLines.push(lines[oldIndex++]);
      }
    }
  }
  const body = newLines.map(
    (line, index) => (index ? (line.separator ?? defaultSeparator) : '') + line.json
  );
  return prefix + body.join('') + suffix;
}

function parseLayout(json: string): IJsonLayout {
  const lines: ILine[] = [];
  const escapes = new Map<string, string>();
  let prefix = '';
  let syntax = '';
  let inString = false;
  let line: ILine | null = null;
  // Inside a string, each token stands for one UTF-16 unit.
  for (const [token] of json.matchAll(/\\u.{4}|\\.|[^]/g)) {
    if (token === '"' || !inString) {
      inString = inString !== (token === '"');
      syntax += token;
      continue;
    }
    const unit: string = token.length > 1 ? JSON.parse(`"${token}"`) : token;
    if (unit !== token) {
      escapes.set(unit, token);
    }
    if (line) {
      line.text += unit;
      line.json += syntax + token;
    } else {
      line = { text: unit, json: token, separator: prefix ? syntax : null };
      lines.push(line);
      prefix ||= syntax;
    }
    syntax = '';
    if (unit === '\n') {
      line = null;
    }
  }
  return { prefix, lines, suffix: syntax, escapes };
}

/** Returns the list's separator, or derives it from `prefix` if the list has one element. */
function inferSeparator(prefix: string, lines: readonly ILine[]): string {
  const example = lines.find(line => /^"\s*,\s*"$/.test(line.separator ?? ''));
  return example?.separator ?? `",${prefix.slice(prefix.indexOf('[') + 1, prefix.indexOf('"'))}"`;
}

function escapeIfRequired(unit: string): string {
  return unit < ' ' || unit === '"' || unit === '\\' ? JSON.stringify(unit).slice(1, -1) : unit;
}
