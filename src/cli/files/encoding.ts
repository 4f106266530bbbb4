/** Decodes and encodes a script in the encoding that its coding declaration (PEP 263) names. */
import { isAscii } from 'node:buffer';
import { FileError } from '../errors';

export interface ICodec {
  readonly name: string;
  decode(bytes: Uint8Array): string;
  encode(text: string): Buffer;
}

const DECLARATION =
  /^(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)/;
const UTF_8 = /^(?:utf-?8(?:-.*)?|u8|utf|cp65001)$/;
const ASCII = /^(?:(?:us-)?ascii|646)$/;
/** `TextDecoder` takes these labels for windows-1252, which differs from 0x80 to 0x9F. */
const LATIN_1 = /^(?:(?:iso-)?latin-?1(?:-.*)?|latin|l1|iso-?8859-1(?:-.*)?|8859|cp819)$/;
/** Python's codec names that `TextDecoder` knows under another label. */
const LABELS = new Map([
  ['cp874', 'windows-874'],
  ['cp932', 'shift_jis'],
  ['cp936', 'gbk'],
  ['cp949', 'euc-kr'],
  ['cp950', 'big5'],
  ['eucjp', 'euc-jp'],
  ['euckr', 'euc-kr'],
  ['latin-2', 'latin2'],
  ['latin-9', 'iso-8859-15'],
  ['latin9', 'iso-8859-15'],
  ['mac-roman', 'macintosh']
]);

/** Returns the codec that the script `bytes` declares, or undefined for UTF-8. */
export function findDeclaredCodec(bytes: Buffer): ICodec | undefined {
  const name = DECLARATION.exec(bytes.toString('latin1', 0, 4096))?.[1];
  const label = name?.toLowerCase().replaceAll('_', '-');
  if (!name || !label || UTF_8.test(label)) {
    return undefined;
  }
  const decodeLatin1 = (input: Uint8Array): string => Buffer.from(input).toString('latin1');
  if (LATIN_1.test(label)) {
    return createCodec(name, decodeLatin1, 0xff);
  }
  const decoder = ASCII.test(label) ? undefined : createDecoder(LABELS.get(label) ?? label);
  if (decoder) {
    return createCodec(name, decoder, 0xff);
  } else if (isAscii(bytes)) {
    return createCodec(name, decodeLatin1, 0x7f);
  }
  throw new FileError(
    `cannot be decoded as ${name}, the encoding that it declares; save it as UTF-8`
  );
}

function createDecoder(label: string): ICodec['decode'] | undefined {
  try {
    const decoder = new TextDecoder(label);
    return bytes => decoder.decode(bytes);
  } catch {
    return undefined;
  }
}

function createCodec(name: string, decode: ICodec['decode'], maxByte: number): ICodec {
  let table: Map<string, string> | undefined;
  return {
    name,
    decode,
    encode(text) {
      const binary = text.replace(/[^\p{ASCII}]/gu, character => {
        table ??= invertDecoder(decode, maxByte);
        // A character that the encoding lacks can come only from a string literal's value.
        return table.get(character) ?? escapeCharacter(character);
      });
      return Buffer.from(binary, 'latin1');
    }
  };
}

/** Maps each character of one or two bytes to those bytes. Node has no encoder for these encodings. */
function invertDecoder(decode: ICodec['decode'], maxByte: number): Map<string, string> {
  const table = new Map<string, string>();
  const addSequence = (...bytes: number[]): boolean => {
    const character = decode(Uint8Array.from(bytes));
    const isValid = character.length === 1 && character !== '\ufffd';
    if (isValid && !table.has(character)) {
      table.set(character, String.fromCharCode(...bytes));
    }
    return isValid;
  };
  for (let lead = 0x80; lead <= maxByte; lead++) {
    if (!addSequence(lead)) {
      for (let trail = 0x40; trail <= 0xfe; trail++) {
        addSequence(lead, trail);
      }
    }
  }
  return table;
}

function escapeCharacter(character: string): string {
  const hex = character.codePointAt(0)!.toString(16);
  return hex.length > 4 ? `\\U${hex.padStart(8, '0')}` : `\\u${hex.padStart(4, '0')}`;
}
