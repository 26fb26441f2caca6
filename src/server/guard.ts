import type { MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1)(:\d+)?$/i;

const SELF = ["'self'"];
const NONE = ["'none'"];

export const securityHeaders = secureHeaders({
  contentSecurityPolicy: {
    ...{ scriptSrc: SELF, styleSrc: SELF, connectSrc: SELF, imgSrc: SELF },
    ...{ defaultSrc: NONE, baseUri: NONE, formAction: NONE, frameAncestors: NONE },
  },
  // Under hono's `no-referrer`, a browser may send "Origin: null" with a POST, which `ownPagesOnly` refuses.
  referrerPolicy: 'same-origin',
  strictTransportSecurity: false,
});

/** Keeps other sites' pages from using the server, whether by a request to it or by a name of theirs that points here. */
export const ownPagesOnly: MiddlewareHandler = async (context, next) => {
  const { host = '', origin = `http://${host}`, 'sec-fetch-site': site = 'none' } = context.req.header();
  const isForeignCall = context.req.path !== '/' && site !== 'none' && site !== 'same-origin';
  context.header('Cache-Control', 'no-store');
  if (!LOOPBACK_HOST.test(host) || origin !== `http://${host}` || isForeignCall)
    throw new HTTPException(403, { message: 'treecast answers only its own pages. Open the address that it printed.' });
  await next();
};
