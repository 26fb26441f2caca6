import * as z from 'zod';
import { InputError } from './input-error.ts';
import { type Quantity, readNumber } from './read-number.ts';
import { suggest } from './words.ts';

function cure(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodObject) {
    const known = Object.keys(issue.inst.shape);
    return issue.keys.map((key) => `unknown option "${key}". ${suggest(key, known)}`).join(' ');
  }
  if (issue.code === 'invalid_union' && issue.inst instanceof z.ZodDiscriminatedUnion) {
    const key = issue.inst.def.discriminator;
    const known = [...(issue.inst._zod.propValues[key] ?? [])].filter((value) => typeof value === 'string');
    const typed = String((issue.input as Record<string, unknown>)[key] ?? '');
    return `${typed ? `unknown ${key} "${typed}"` : `${key} is missing`}. ${suggest(typed, known)}`;
  }
  if (
    issue.code === 'invalid_type' &&
    issue.inst instanceof z.ZodDiscriminatedUnion &&
    typeof issue.input === 'string'
  ) {
    return `write it as { ${issue.inst.def.discriminator}: ${issue.input} }.`;
  }
  if (issue.code === 'invalid_type' && issue.inst instanceof z.ZodNumber && typeof issue.input === 'string') {
    const { value, problem } = readNumber(issue.input, z.toJSONSchema(issue.inst) as Quantity);
    return problem ?? `write it as a plain number: ${value}.`;
  }
  if (issue.code === 'invalid_type' && issue.expected === 'int') return 'Give a whole number.';
  if (issue.code === 'too_small' && issue.origin === 'number') {
    return `${issue.input} is too small. Give a number ${issue.inclusive ? 'of at least' : 'above'} ${issue.minimum}.`;
  }
  if (issue.code === 'too_big' && issue.origin === 'number') {
    const hint = issue.maximum === 1 ? ' Shares are fractions: 0.05 is 5%.' : '';
    return `${issue.input} is too large. Give a number ${issue.inclusive ? 'of at most' : 'below'} ${issue.maximum}.${hint}`;
  }
  return undefined;
}

/** Of a union's alternatives, the one that got past the type check is the one the user meant. */
function describe(issue: z.core.$ZodIssue, parent: PropertyKey[]): string[] {
  const path = [...parent, ...issue.path];
  const isWrongType = (inner: z.core.$ZodIssue) => inner.code === 'invalid_type' && inner.path.length === 0;
  const meant = issue.code === 'invalid_union' && issue.errors.findLast((branch) => !branch.some(isWrongType));
  if (meant) return meant.flatMap((inner) => describe(inner, path));
  return [path.length > 0 ? `${path.join('.')}: ${issue.message}` : issue.message];
}

/** Checks options and fills in their defaults. `subject` opens each line of the error. */
export function parseOptions<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  subject: string,
): z.output<Schema> {
  const parsed = schema.safeParse(value, { error: cure });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.flatMap((issue) => describe(issue, []));
  throw new InputError(problems.map((problem) => `${subject}: ${problem}`).join('\n'));
}
