/** A Unix time, to the second, as in `2031-05-04 17:00:09 UTC`. Rules may give one that no calendar has. */
export function dateText(ms: number): string {
  const date = new Date(ms);
  return Number.isNaN(date.getTime()) ? String(ms) : date.toISOString().replace(/T(.*)\..*/, ' $1 UTC');
}
