import { CST, type Document, isScalar, Lexer, parseDocument, type Scalar, stringify, visit } from 'yaml';
import { InputError } from '../core/input-error.ts';
import { decodeText, readBytes } from './tables/formats/open-file.ts';

/** Under these keys, 0700 and TRUE are tickers, not a number and a boolean. */
const SYMBOL_KEYS = ['prices', 'series', 'testSymbols', 'benchmark'];

function expandAliases(document: Document, path: string) {
  const refusal = (problem: string) => new InputError(`${path} is not valid YAML: ${problem}`);
  visit(document, {
    Alias(_, alias, parents) {
      const { source } = alias;
      const anchored = alias.resolve(document);
      if (!anchored)
        throw refusal(
          `*${source} refers to no earlier &${source}. Add that anchor or, if it is text, put it in quotes.`,
        );
      if (parents.includes(anchored)) throw refusal(`*${source} is inside its own anchor. Write the value out.`);
    },
  });
  try {
    return document.toJS();
  } catch (error) {
    throw error instanceof ReferenceError ? refusal('its aliases repeat too much. Write the values out.') : error;
  }
}

/** The options in a YAML or JSON file, unchecked. A key with nothing after it counts as absent. */
export async function readConfig(path: string): Promise<Record<string, unknown>> {
  const document = parseDocument(decodeText(readBytes(path)), { stringKeys: true });
  const [error] = document.errors;
  if (error) throw new InputError(`${path} is not valid YAML: ${error.message}`);
  visit(document, {
    Pair(_, { key, value }) {
      if (isScalar(value) && value.value === null) return visit.REMOVE;
      if (!SYMBOL_KEYS.includes(String(key))) return undefined;
      visit(value as Scalar, { Scalar: (_, symbol) => void Object.assign(symbol, { value: symbol.source }) });
      return visit.SKIP;
    },
  });
  const config = expandAliases(document, path) ?? {};
  if (typeof config === 'object' && !Array.isArray(config)) return config;
  throw new InputError(`${path} holds no options. Write one on each line, such as "testFrom: 2012-01-01".`);
}

export function toYaml(config: object): string {
  return stringify(config, { aliasDuplicateObjects: false });
}

export const hasComments = (yaml: string) =>
  [...new Lexer().lex(yaml)].some((token) => CST.tokenType(token) === 'comment');
