/** What a package's entry points export, read from their declarations, in the terms of breaking-changes.ts. */

import ts from 'typescript';

const PRIMITIVES = ['String', 'Number', 'Boolean', 'BigInt', 'Null', 'Undefined', 'Void', 'Never'];

const isHidden = ({ valueDeclaration: declaration, name }) =>
  /^(#|__@|prototype$)/.test(name) ||
  (declaration && ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier);
const isForeign = (symbol) => symbol.declarations?.every((at) => at.getSourceFile().fileName.includes('node_modules/'));

class Describer {
  definitions = {};
  private names = new Map();

  constructor(readonly checker) {}

  type(type) {
    const { checker } = this;
    if (type.flags & ts.TypeFlags.BooleanLiteral)
      return { type: 'boolean', const: checker.typeToString(type) === 'true' };
    if (type.isLiteral()) return { type: typeof type.value, const: type.value };
    const primitive = PRIMITIVES.find((name) => type.flags & ts.TypeFlags[name]);
    if (primitive) return { type: primitive.toLowerCase() };
    if (type.isUnion()) return { anyOf: type.types.map((member) => this.type(member)) };
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return {};
    if (checker.isArrayLikeType(type)) return { type: 'array', items: this.type(type.getNumberIndexType()) };
    const isClass = type.symbol?.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface);
    return isClass && isForeign(type.symbol) ? this.foreign(type) : this.named(type);
  }

  /** Such as `Promise<T>`: known by its name and its arguments. */
  private foreign(type) {
    const given = (type.typeArguments ?? []).map((argument, index) => [index, this.type(argument)]);
    const isStandard = type.symbol.declarations.some((at) => at.getSourceFile().fileName.includes('/typescript/lib/'));
    return { type: 'object', class: type.symbol.name, ...(isStandard && { properties: Object.fromEntries(given) }) };
  }

  private named(type) {
    const declared = (type.aliasSymbol ?? type.symbol)?.name ?? '__type';
    const isMember = type.symbol?.flags & (ts.SymbolFlags.Method | ts.SymbolFlags.Function);
    if (isMember) return this.object(type);
    if (!this.names.has(type)) {
      const name = declared in this.definitions ? `${declared}${this.names.size}` : declared;
      this.names.set(type, name);
      this.definitions[name] = {};
      this.definitions[name] = this.object(type);
    }
    return { $ref: `#/definitions/${this.names.get(type)}` };
  }

  private object(type) {
    const [signature] = [...type.getCallSignatures(), ...type.getConstructSignatures()];
    if (signature) return this.function(signature);
    const members = type.getProperties().filter((member) => !isHidden(member) && !this.isInherited(member));
    const others = type.getStringIndexType();
    return {
      type: 'object',
      properties: Object.fromEntries(members.map((member) => [member.name, this.symbol(member)])),
      required: members.filter(({ flags }) => !(flags & ts.SymbolFlags.Optional)).map(({ name }) => name),
      ...(others && { additionalProperties: this.type(others) }),
    };
  }

  /** From a standard class, such as `Error`. */
  private isInherited(member) {
    return member.declarations?.some((at) => at.getSourceFile().fileName.includes('/typescript/lib/'));
  }

  private function(signature) {
    const all = signature.parameters.map((parameter, index) => [`argument ${index + 1}`, parameter]);
    const isRequired = ([, { valueDeclaration: at }]) => !at.questionToken && !at.dotDotDotToken && !at.initializer;
    const properties = Object.fromEntries(all.map(([name, parameter]) => [name, this.symbol(parameter)]));
    const parameters = { type: 'object', properties, required: all.filter(isRequired).map(([name]) => name) };
    return { type: 'function', parameters, returns: this.type(signature.getReturnType()) };
  }

  symbol(symbol) {
    return this.type(this.checker.getTypeOfSymbol(symbol));
  }
}

/** `entryPoints` maps the name of each to its declaration file. */
export function exportedTypes(entryPoints) {
  const options = { strict: true, module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2023, types: [] };
  const program = ts.createProgram(Object.values(entryPoints), options);
  const checker = program.getTypeChecker();
  const describer = new Describer(checker);
  const [received, either] = [{}, {}];
  for (const [entryPoint, file] of Object.entries(entryPoints)) {
    for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const name = `${entryPoint} ${exported.name}`;
      if (symbol.flags & ts.SymbolFlags.Value) received[name] = describer.symbol(symbol);
      else either[name] = describer.type(checker.getDeclaredTypeOfSymbol(symbol));
    }
  }
  return { received, either, definitions: describer.definitions };
}
