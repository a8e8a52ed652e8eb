/** The start of a text, at most `max` code points long. It ends between characters, unless the first is longer. */
export function cutText(text: string, max: number): string {
  if (text.length <= max) return text.toWellFormed();
  const { length } = [...text.slice(0, 2 * max)].slice(0, max).join('');
  const split = new Intl.Segmenter().segment(text.slice(0, length + 2)).containing(length);
  return text.slice(0, split?.index || length).toWellFormed();
}
