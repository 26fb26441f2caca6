import { resolve } from 'node:path';
import ts from 'typescript';

const root = resolve(import.meta.dirname, '..');

/** The parts of a declaration that a caller sees: not bodies, initial values or private members. */
function visibleChildren(node) {
  const children = [];
  ts.forEachChild(node, (child) => {
    const isPrivate =
      ts.getCombinedModifierFlags(child) & ts.ModifierFlags.Private || child.name?.text?.startsWith('#');
    if (child !== node.body && child !== node.initializer && !isPrivate) children.push(child);
  });
  return children;
}

/** For each entry point, the types that its functions and methods take or return and that it does not export. */
export function unexportedTypes(entries) {
  const { config } = ts.readConfigFile(`${root}/tsconfig.json`, ts.sys.readFile);
  const paths = entries.map((entry) => resolve(root, entry));
  const program = ts.createProgram(paths, ts.parseJsonConfigFileContent(config, ts.sys, root).options);
  const checker = program.getTypeChecker();
  const original = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  const isOurs = (node) => !node.getSourceFile().fileName.includes('/node_modules/');
  const NAMED = ts.SymbolFlags.Interface | ts.SymbolFlags.TypeAlias | ts.SymbolFlags.Class;

  return paths.flatMap((path, i) => {
    const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path))).map(original);
    const reached = new Set(exported);
    const visit = (node, isInSignature) => {
      const symbol =
        isInSignature && ts.isTypeReferenceNode(node) && original(checker.getSymbolAtLocation(node.typeName));
      if (symbol && symbol.flags & NAMED && symbol.declarations.every(isOurs)) reached.add(symbol);
      for (const child of visibleChildren(node)) visit(child, isInSignature || ts.isFunctionLike(node));
    };
    for (const { declarations } of reached) for (const node of declarations) visit(node, false);
    return [...reached]
      .filter((symbol) => !exported.includes(symbol))
      .map(
        ({ name, declarations }) =>
          `${entries[i]}: ${name} of ${declarations[0].getSourceFile().fileName.slice(root.length + 1)}`,
      );
  });
}
