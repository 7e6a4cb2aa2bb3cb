import { InvalidArgumentError } from 'commander';
import { parseTypedNumber } from '../../src-shared/numbers.ts';
import { messageOf } from '../../src-shared/user-error.ts';

// Each turns the text of a flag into its value, or refuses it as wrong usage.

export const numberFrom =
  (least: number, most: number, isWhole = false) =>
  (text: string) => {
    try {
      return parseTypedNumber(text, { min: least, max: most, isInteger: isWhole });
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  };

export const each =
  <Value>(parse: (text: string) => Value) =>
  (text: string, earlier: Value[] = []) => [...earlier, parse(text)];
export const texts = each(String);

export function splitAt(mark: string, text: string, form: string): [string, string] {
  const at = text.indexOf(mark);
  if (at < 1) throw new InvalidArgumentError(`Write it as ${form}.`);
  return [text.slice(0, at), text.slice(at + 1)];
}

export const oneOf =
  <Name extends string>(what: string, names: readonly Name[]) =>
  (text: string): Name => {
    if (names.includes(text as Name)) return text as Name;
    throw new InvalidArgumentError(`The ${what} are ${names.join(', ')}.`);
  };

export const fileEnding =
  (...endings: string[]) =>
  (name: string): string => {
    if (endings.some((ending) => name.toLowerCase().endsWith(ending))) return name;
    throw new InvalidArgumentError(
      `It must end in ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(endings)}.`,
    );
  };

export function parseEncodingLabel(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new InvalidArgumentError('Give an encoding label, such as windows-1252 or shift_jis.');
  }
}

export const tableFile = fileEnding('.csv', '.xlsx', '.json');
