import { toApi } from '../api.js';
import type { AdminApi, News } from './admin-api.js';
import { clearOutcome, showOutcome, showRefusal } from './outcome.js';

/** Runs `deed`, unless the last one of this button or form is still under way. What it throws goes to `failed`. */
export async function whileBusy(
  control: HTMLElement,
  deed: () => unknown,
  failed: (error: Error) => void = showRefusal,
): Promise<void> {
  if (control.ariaBusy) return;
  control.ariaBusy = 'true';
  try {
    await deed();
  } catch (error) {
    failed(error as Error);
  } finally {
    control.ariaBusy = null;
  }
}

/** Makes `AdminApi.order`. It calls `changed` after each order that was carried out. */
export function orders(token: () => string | undefined, changed: () => void): AdminApi['order'] {
  // A refresh may replace a busy button with a fresh one.
  const underWay = new Map<string, Promise<unknown>>();
  return async <Result>(route: string, news: News<Result>, body?: object): Promise<Result> => {
    const key = JSON.stringify([route, body]);
    if (underWay.has(key)) return underWay.get(key) as Promise<Result>;
    clearOutcome();
    const answer = toApi<Result>(route, token(), body).finally(() => underWay.delete(key));
    underWay.set(key, answer);
    const result = await answer;
    const told = typeof news === 'string' ? news : news(result);
    if (typeof told === 'string') showOutcome('done', told);
    else showOutcome('warning', told.warning);
    changed();
    return result;
  };
}
