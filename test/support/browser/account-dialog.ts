import type { Page } from 'playwright-core';
import { shows } from './browser.js';

/** Fills in and sends the front page's form, which may then be refused. */
export async function identify(page: Page, way: 'I am new' | 'I have an account', name: string, password: string) {
  if (!(await page.isVisible('dialog'))) await page.click('#account');
  await page.getByLabel(way).check();
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Password', { exact: true }).fill(password);
  await page.keyboard.press('Enter');
}

export async function signIn(page: Page, name: string, password: string) {
  await identify(page, 'I have an account', name, password);
  await shows(page, '#account', name);
}

export async function register(page: Page, name: string, password: string) {
  await identify(page, 'I am new', name, password);
  await shows(page, '#account', name);
}
