import { InputError } from '../../core/input-error.ts';

/** How requests reach a service: directly, or through the proxy that the environment names. */
export interface HttpClient {
  readonly hasProxy: boolean;
  fetch(url: string, init: { headers: Record<string, string>; signal: AbortSignal }): Promise<Response>;
  close(): Promise<void>;
}

/** As curl reads it: the variable in small letters comes first, and `http://` may be left out. */
function proxyIn(variable: string): string {
  const text = process.env[variable.toLowerCase()] || process.env[variable];
  if (!text) return '';
  const url = text.includes('://') ? text : `http://${text}`;
  if (/^(https?|socks5?):/.test(url) && URL.canParse(url)) return url;
  // The value is not quoted, since it may hold a password.
  throw new InputError(
    `${variable} is not a proxy's address. Set it like http://[user:password@]host:port, or unset it.`,
  );
}

/** Node's own `fetch` ignores the proxy variables. undici is slow to load, so it is loaded only for a proxy. */
export async function openHttpClient(): Promise<HttpClient> {
  const [httpProxy, httpsProxy] = ['HTTP_PROXY', 'HTTPS_PROXY'].map(proxyIn);
  if (!httpProxy && !httpsProxy) return { hasProxy: false, fetch, close: async () => {} };
  const undici = await import('undici');
  // Many proxies open tunnels only for HTTPS.
  const dispatcher = new undici.EnvHttpProxyAgent({ httpProxy, httpsProxy, proxyTunnel: false });
  return {
    hasProxy: true,
    fetch: (url, init) => undici.fetch(url, { ...init, dispatcher }) as Promise<Response>,
    close: () => dispatcher.destroy(),
  };
}
