import type { Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import type * as z from 'zod';
import { InputError } from '../core/input-error.ts';
import { parseOptions } from '../core/parse-options.ts';

const MAX_REQUEST_BYTES = 2_000_000;

export const smallBody = bodyLimit({
  maxSize: MAX_REQUEST_BYTES,
  onError: () => {
    throw new HTTPException(413, { message: 'This request is too large. Use the command line for so many files.' });
  },
});

export function sentJson({ req }: Context): Promise<unknown> {
  return req.json().catch(() => {
    throw new InputError('The request is not JSON.');
  });
}

export const sent = async <Schema extends z.ZodType>(context: Context, schema: Schema) =>
  parseOptions(schema, await sentJson(context), 'request');
