import type { Page } from 'playwright-core';

/** Fills the sign-in form of the admin page or the lobby. */
export async function signIn(page: Page, name: string, password: string) {
  await page.getByLabel('Name', { exact: true }).fill(name);
  await page.getByLabel('Password', { exact: true }).fill(password);
  await page.keyboard.press('Enter');
}

/** Signs in to the admin page of a `serverWithAdmin`, and waits for its tables. */
export async function asAdmin(page: Page) {
  await signIn(page, 'mario', 'Its-aMe');
  await page.locator('#sessions td').first().waitFor();
  return page;
}
