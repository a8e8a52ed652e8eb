import { InvalidArgumentError } from 'commander';

export function wholeNumber(text: string): number {
  if (/^\s*\d+\s*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

export function commaList(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

export const GAMES_HELP = 'built-in ids and paths of games, with commas between';

/** A share from 0 to 1. With a % sign, or from 1 up, the number is a percentage. */
export function share(text: string): number {
  const [, number, percent] = /^\s*(\d*\.?\d+)\s*(%?)\s*$/.exec(text) ?? [];
  if (!number) throw new InvalidArgumentError('It must be a share, such as 10% or 0.1.');
  return percent || Number(number) >= 1 ? Number(number) / 100 : Number(number);
}
