import { expect } from 'vitest';

/** What `/metrics` says, by each series' name and labels. */
export async function metricsOf({ url }: { url: string }): Promise<Record<string, number>> {
  const response = await fetch(`${url}/metrics`);
  expect(response.status).toBe(200);
  const series = (await response.text()).matchAll(/^([^#\s]+) (\S+)$/gm);
  return Object.fromEntries(Array.from(series, ([, name, value]) => [name, Number(value)]));
}
