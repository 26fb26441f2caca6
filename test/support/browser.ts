import { chromium, firefox } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { programPath } from './needs.ts';

const QUIET_FLAGS =
  '--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync';

/** By the name of the program. */
const LAUNCHERS = {
  chromium: (executablePath) => chromium.launch({ executablePath, args: QUIET_FLAGS.split(' ') }),
  'firefox-esr': (executablePath) =>
    firefox.launch({ executablePath, channel: 'moz-firefox', firefoxUserPrefs: { 'network.dns.disabled': true } }),
};

export const launchBrowser = (program = 'chromium') => LAUNCHERS[program](programPath(program));

/** Call in a `describe`. Its tests fail if a page logs an error or asks another site for anything. */
export function usePages(program?) {
  let browser = null;
  const complaints = [];
  beforeAll(async () => {
    browser = await launchBrowser(program);
  }, 60_000);
  afterAll(() => browser.close());
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(complaints.splice(0)).toEqual([]);
  });
  return async (url, options = {}) => {
    const page = await browser.newPage(options);
    page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on(
      'request',
      (request) => new URL(request.url()).origin !== new URL(url).origin && complaints.push(request.url()),
    );
    await page.goto(url);
    return page;
  };
}

/** How far a page is wider than its window. */
export const overflowOf = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
