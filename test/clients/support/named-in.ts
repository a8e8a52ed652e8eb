import { tokensOf } from '../../support/manual.js';

/** The words that a page has in its headings and its inline code. */
export const namedIn = (page: string) =>
  new Set(
    tokensOf(page).flatMap((token) =>
      token.type === 'heading' || token.type === 'codespan' ? (token.text.match(/\w+/g) ?? []) : [],
    ),
  );
