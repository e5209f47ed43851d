// Prints the definitions, calls and implementers under the working directory, as the checker of TypeScript 5 resolves them.
const path = require("node:path");
const ts = require(process.env.TKG_TYPESCRIPT); // the project's own TypeScript is 7, which has no such API

const root = process.cwd();
const files = ts.sys.readDirectory(root, [".ts", ".tsx", ".js", ".jsx", ".mjs"], ["**/node_modules"]);
const program = ts.createProgram(files, {
  allowJs: true,
  jsx: ts.JsxEmit.Preserve,
  target: ts.ScriptTarget.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
});
const checker = program.getTypeChecker();

/** @type {{kind: string, name: string, file: string, line: number, in?: string}[]} */
const facts = [];

/** @param {string} kind @param {string} name @param {ts.Node} node @param {string} [inside] */
function add(kind, name, node, inside) {
  const source = node.getSourceFile();
  const line = source.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  facts.push({ kind, name, file: path.relative(root, source.fileName), line, in: inside });
}

/**
 * Records an expression that names one of the project's own declarations.
 * @param {string} kind @param {ts.Node} expression @param {string} [inside]
 */
function addResolved(kind, expression, inside) {
  const node = ts.isPropertyAccessExpression(expression) ? expression.name : expression;
  if (!ts.isIdentifier(node)) return;
  let symbol = checker.getSymbolAtLocation(node);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declaration = symbol?.declarations?.[0];
  if (!declaration) {
    add("unresolved", node.text, node); // of type any, or from a package that is not installed
  } else if (files.includes(declaration.getSourceFile().fileName)) {
    add(kind, ts.getNameOfDeclaration(declaration)?.getText() ?? node.text, node, inside);
  }
}

/** @param {ts.Node} node */
function visit(node) {
  const name = ts.isDeclaration(node) ? ts.getNameOfDeclaration(node) : undefined;
  const isImport = ts.isImportSpecifier(node) || ts.isExportSpecifier(node) || ts.isImportClause(node);
  if (name && ts.isIdentifier(name) && !isImport) add("definition", name.text, name);
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) addResolved("call", node.expression);
  if (ts.isTaggedTemplateExpression(node)) addResolved("call", node.tag);
  if (ts.isJsxOpeningLikeElement(node)) addResolved("call", node.tagName);
  if (ts.isHeritageClause(node) && node.parent.name) {
    for (const type of node.types) addResolved("implements", type.expression, node.parent.name.text);
  }
  ts.forEachChild(node, visit);
}

for (const file of files) visit(program.getSourceFile(file));
console.log(JSON.stringify(facts));
