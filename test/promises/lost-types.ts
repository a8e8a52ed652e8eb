import ts from 'typescript';

const PRIMITIVE = ts.TypeFlags.String | ts.TypeFlags.Number | ts.TypeFlags.Boolean;
const HIDDEN = ts.ModifierFlags.Private | ts.ModifierFlags.Protected;
/** Generic types such as `Field` make new instances of themselves without end. */
const MAX_DEPTH = 7;

/** Lists the exports of an old module that a new one lacks, and the members, parameters and literals reached from them. */
export function lostTypes(program: ts.Program, oldFile: string, newFile: string): string[] {
  const checker = program.getTypeChecker();
  const lost: string[] = [];
  const queue: { old: ts.Type; now: ts.Type; path: string; depth: number }[] = [];
  const compared = new Map<ts.Type, Set<ts.Type>>();

  // A member that a mapped type makes, such as a table's name, has no declaration.
  const isOurs = ({ declarations = [], name }: ts.Symbol) =>
    !name.startsWith('__@') &&
    declarations.every(
      (node) =>
        !node.getSourceFile().fileName.includes('/node_modules/') && !(ts.getCombinedModifierFlags(node) & HIDDEN),
    );
  const variantsOf = (type: ts.Type) => (type.isUnion() ? type.types : [type]);
  const membersOf = (type: ts.Type) => variantsOf(type).flatMap((variant) => checker.getPropertiesOfType(variant));
  const argumentsOf = (type: ts.Type) =>
    (type as ts.TypeReference).target ? checker.getTypeArguments(type as ts.TypeReference) : [];

  function compare({ old, now, path, depth }: (typeof queue)[number]) {
    const follow = (step: string, before: ts.Type, after: ts.Type | undefined) => {
      if (!after) return void lost.push(path + step);
      const [from, to] = [before, after].map((type) => checker.getNonNullableType(type));
      if (from === to || depth === MAX_DEPTH || compared.get(from)?.has(to)) return;
      compared.set(from, (compared.get(from) ?? new Set<ts.Type>()).add(to));
      queue.push({ old: from, now: to, path: path + step, depth: depth + 1 });
    };
    const typeOf = (symbol?: ts.Symbol) => symbol && checker.getTypeOfSymbol(symbol);

    for (const variant of variantsOf(old))
      if ((variant.isLiteral() || variant.flags & PRIMITIVE) && !checker.isTypeAssignableTo(variant, now))
        lost.push(`${path} as ${checker.typeToString(variant)}`);
    const [oldMembers, members] = [membersOf(old).filter(isOurs), membersOf(now)];
    for (const member of oldMembers) {
      const namesakes = members.filter(({ name }) => name === member.name);
      // Which variant of a union stands for which cannot be told, so a name that several have is not followed.
      if (namesakes.length < 2) follow(`.${member.name}`, typeOf(member), typeOf(namesakes[0]));
    }
    for (const kind of [ts.SignatureKind.Call, ts.SignatureKind.Construct]) {
      const [before, after] = [old, now].map((type) => checker.getSignaturesOfType(type, kind)[0]);
      if (!before) continue;
      follow('()', before.getReturnType(), after?.getReturnType());
      for (const [i, parameter] of after ? before.parameters.entries() : [])
        follow(`(${parameter.name})`, typeOf(parameter), typeOf(after.parameters[i]));
    }
    // What a promise, a list or a map holds.
    if (old.symbol && old.symbol === now.symbol)
      for (const [i, item] of argumentsOf(old).entries()) follow('<>', item, argumentsOf(now)[i]);
  }

  function exportsOf(file: string) {
    const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
    const types = exported.map((symbol) => {
      const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      return [
        target.flags & ts.SymbolFlags.Type && [symbol.name, checker.getDeclaredTypeOfSymbol(target)],
        target.flags & ts.SymbolFlags.Value && [`typeof ${symbol.name}`, checker.getTypeOfSymbol(target)],
      ];
    });
    return new Map(types.flat().filter(Boolean) as [string, ts.Type][]);
  }

  const today = exportsOf(newFile);
  for (const [path, old] of exportsOf(oldFile)) {
    if (today.has(path)) queue.push({ old, now: today.get(path), path, depth: 0 });
    else lost.push(path);
  }
  for (const pair of queue) compare(pair);
  return lost;
}
