import ts from 'typescript';
import { packagePath } from '../../src/base/package-paths.js';
import { readPage } from '../support/manual.js';
import { allEntries, argumentCount, type Entry, namesOf, parseEntries, wordsIn } from './reference-entry.js';

/** The pages under docs/reference, for each entry point's folder in dist. */
export const REFERENCE_PAGES = {
  game: ['schema', 'rules', 'world'],
  client: ['client'],
  react: ['react'],
  server: ['server'],
  testing: ['testing'],
};
/** A schema's JSON form, which the wire protocol describes. */
const OPAQUE = ['Schema', 'FieldSpec'];
const GAME_TYPES = packagePath('test/docs/reference-types.ts');

export const indexOf = (entryPoint: string) => packagePath(`dist/${entryPoint}/index.d.ts`);
const isOurs = (node: ts.Node) => node.getSourceFile().fileName.startsWith(packagePath('dist/'));

const parsed: Record<string, Entry[]> = {};
const entriesIn = (...pages: string[]) =>
  pages.flatMap((page) => (parsed[page] ??= allEntries(parseEntries(readPage(`docs/reference/${page}.md`)))));

export const sectionOf = (page: string, heading: string) =>
  entriesIn(page).find(({ kind, labels }) => kind === 'section' && labels[0] === heading);

/** One of our interfaces counts as one type, whatever its type arguments. */
const keyOf = (type: ts.Type) =>
  type.symbol?.flags & ts.SymbolFlags.Interface && type.symbol.declarations.some(isOurs) ? type.symbol : type;

const isPublic = (node: ts.Declaration) =>
  isOurs(node) && !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private);

/** Without those that the language gives a type, such as an array's. A mapped type's may have no declaration. */
const membersOf = (type: ts.Type) =>
  type
    .getProperties()
    .filter(({ name, declarations }) => /^[a-z]/i.test(name) && (declarations?.some(isPublic) ?? name !== 'length'));

/** `--max-rows` as `maxRows`. */
const optionOf = (flag: string) => flag.replace(/^--/, '').replace(/-(\w)/g, (_, letter) => letter.toUpperCase());

/** In a section, a member needs a subsection, a row or a place in a shape. In a row, it need only be named. */
function entryFor(name: string, entry: Entry) {
  if (entry.kind !== 'section') return wordsIn(entry.code).includes(name) ? entry : undefined;
  const parts = (kind: Entry['kind']) => entry.parts.filter((part) => part.kind === kind);
  return (
    parts('section').find((part) => namesOf(part).at(-1) === name) ??
    [...parts('row'), ...parts('shape')].find((part) => namesOf(part).includes(name))
  );
}

/** A file is parsed again only if an edit has changed it. */
const sources: Record<string, ts.SourceFile> = {};

/** Finds what the built types have, and the reference does not. */
export class ReferenceGaps {
  private readonly program: ts.Program;
  private readonly checker: ts.TypeChecker;
  /** A type is described once, where it is first met. */
  private described = new Set<unknown>();

  /** `edit` may change the text of a file as it is read. */
  constructor(edit = (_path: string, text: string) => text) {
    const options = { module: ts.ModuleKind.NodeNext, lib: ['lib.es2022.d.ts'], types: [], strict: true };
    const host = ts.createCompilerHost(options);
    host.getSourceFile = (path, settings) => {
      const text = edit(path, ts.sys.readFile(path));
      if (sources[path]?.text !== text) sources[path] = ts.createSourceFile(path, text, settings);
      return sources[path];
    };
    this.program = ts.createProgram([GAME_TYPES, ...Object.keys(REFERENCE_PAGES).map(indexOf)], options, host);
    this.checker = this.program.getTypeChecker();
  }

  /** The exports that have neither a heading nor a row of their own. */
  ofExports(entryPoint: string): string[] {
    const labels = entriesIn(...REFERENCE_PAGES[entryPoint]).flatMap(({ kind, labels }) =>
      kind === 'shape' ? [] : labels,
    );
    const named = labels.flatMap((label) => label.replace(/[(<].*/, '').split(/, | and /));
    return this.exportsOf(indexOf(entryPoint)).flatMap(({ name }) => (named.includes(name) ? [] : name));
  }

  /** The members of all types that an entry point's exports lead to, unless its page has their names in code. */
  ofMembers(entryPoint: string): string[] {
    const named = wordsIn(
      entriesIn(...REFERENCE_PAGES[entryPoint]).flatMap(({ code, labels }) => [...code, ...labels]),
    );
    // The server's options for limits are listed once, by their flags.
    if (entryPoint === 'server') named.push(...entriesIn('limits').flatMap(({ code }) => code.map(optionOf)));
    // What an earlier entry point leads to is on that one's pages.
    const met = new Set<unknown>();
    const entryPoints = Object.keys(REFERENCE_PAGES);
    const found = entryPoints.slice(0, entryPoints.indexOf(entryPoint) + 1).map((each) => this.reachedFrom(each, met));
    return found.at(-1).filter((path) => !named.includes(path.split('.').at(-1)));
  }

  /** The keys, field types, members of a world and rules that lack a heading, or whose entry leaves something out. */
  ofGames(): string[] {
    const [defined, world, rules] = ['Defined', 'World', 'Rules'].map((name) => this.gameType(name));
    const members = (name: string) => membersOf(this.gameType(name));
    const methods = (name: string) => members(name).filter(({ flags }) => flags & ts.SymbolFlags.Method);
    // Other types lead to these, which have headings of their own.
    this.described = new Set([this.gameType('Definition'), rules, ...(world as ts.IntersectionType).types.map(keyOf)]);
    return [
      ...this.underHeadings('schema', '', members('Definition')),
      ...this.underHeadings('schema', 't.', members('FieldTypes')),
      ...this.underHeadings('schema', 'field.', methods('Field')),
      ...this.underHeadings('schema', 'table.', methods('Table')),
      ...this.gapsIn(sectionOf('schema', 'defineGame'), 'game', defined),
      ...this.gapsIn(sectionOf('schema', 'State'), 'state', this.gameType('State')),
      ...this.gapsIn(sectionOf('rules', 'resources'), 'resource', this.gameType('Resource')),
      ...this.gapsIn(sectionOf('world', 'Rows'), 'row', this.gameType('Row')),
      ...this.underHeadings('world', 'world.', members('World')),
      ...this.underHeadings('rules', '', members('Rules')),
    ];
  }

  private exportsOf(path: string) {
    return this.checker.getExportsOfModule(this.checker.getSymbolAtLocation(this.program.getSourceFile(path)));
  }

  private gameType(name: string) {
    return this.checker.getDeclaredTypeOfSymbol(this.exportsOf(GAME_TYPES).find((symbol) => symbol.name === name));
  }

  /** The members that an entry point's exports lead to, each as `Owner.member`, but for those already `met`. */
  private reachedFrom(entryPoint: string, met: Set<unknown>) {
    const { checker } = this;
    const paths: string[] = [];
    const isNew = (key: unknown) => !met.has(key) && met.add(key);
    const visit = (type: ts.Type | undefined, from: string) => {
      if (!type || OPAQUE.includes(type.symbol?.name) || !isNew(keyOf(type))) return;
      const owner = keyOf(type) === type ? from : type.symbol.name;
      const signatures = type.symbol?.declarations?.some(isOurs) ? type.getCallSignatures() : [];
      const inner = [
        ...(type.isUnionOrIntersection() ? type.types : []),
        ...this.itemsOf(type),
        ...signatures.flatMap((each) => [...each.parameters.map((it) => this.typeOf(it)), each.getReturnType()]),
      ];
      for (const each of inner) visit(each, owner);
      for (const member of type.flags & ts.TypeFlags.Object ? membersOf(type) : []) {
        // A member of the type `never` is there to forbid its name.
        if (this.typeOf(member).flags & ts.TypeFlags.Never || !isNew(member.declarations?.[0] ?? member)) continue;
        paths.push(`${owner}.${member.name}`);
        visit(this.typeOf(member), `${owner}.${member.name}`);
      }
    };
    for (const exported of this.exportsOf(indexOf(entryPoint))) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const isType = symbol.flags & ts.SymbolFlags.Type;
      visit(isType ? checker.getDeclaredTypeOfSymbol(symbol) : this.typeOf(symbol), symbol.name);
    }
    return paths;
  }

  /** What an array, a tuple, a promise or the like holds. */
  private itemsOf(type: ts.Type) {
    const isReference =
      type.flags & ts.TypeFlags.Object && (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference;
    return isReference && !type.symbol?.declarations.some(isOurs)
      ? this.checker.getTypeArguments(type as ts.TypeReference)
      : [];
  }

  private underHeadings(page: string, prefix: string, members: ts.Symbol[]) {
    return members.flatMap((member) => {
      const heading = prefix + member.name;
      return [...this.gapsIn(sectionOf(page, heading), heading, this.typeOf(member), member.name)];
    });
  }

  private typeOf(symbol: ts.Symbol) {
    return this.checker.getTypeOfSymbol(symbol).getNonNullableType();
  }

  /** What an entry fails to say of a value. A function that has a `name` needs its signature there. */
  private *gapsIn(entry: Entry | undefined, path: string, type: ts.Type, name?: string): Generator<string> {
    if (!entry) return yield `${path} has no entry`;
    for (const { parameters } of name ? type.getCallSignatures() : [])
      if (argumentCount(entry, name) < parameters.length)
        yield `${path} has no signature with (${parameters.map((parameter) => parameter.name).join(', ')})`;
    yield* this.gapsInside(entry, path, type);
  }

  /** The same of all that a type leads to: its items, its parameters, its result and its members. */
  private *gapsInside(entry: Entry, path: string, type: ts.Type): Generator<string> {
    const { checker, described } = this;
    if (type.isUnionOrIntersection() && !described.has(type))
      for (const part of type.types) yield* this.gapsInside(entry, path, part);
    // Fields and tables are classes, and only their methods are for authors.
    const isOpaque = OPAQUE.includes(type.symbol?.name) || type.symbol?.flags & ts.SymbolFlags.Class;
    if (!(type.flags & ts.TypeFlags.Object) || isOpaque || described.has(keyOf(type))) return;
    described.add(keyOf(type));

    for (const item of this.itemsOf(type)) yield* this.gapsInside(entry, path, item);
    for (const index of checker.getIndexInfosOfType(type))
      yield* this.gapsIn(entry, `${path}.name`, index.type.getNonNullableType(), 'name');
    for (const signature of type.getCallSignatures()) {
      for (const parameter of signature.parameters)
        yield* this.gapsInside(entry, `${path}(${parameter.name})`, this.typeOf(parameter));
      yield* this.gapsInside(entry, `${path}()`, signature.getReturnType());
    }
    // What an interface inherits is described once too.
    const isNew = ({ declarations: [declared] }: ts.Symbol) => !described.has(declared) && described.add(declared);
    for (const member of keyOf(type) === type ? membersOf(type) : membersOf(type).filter(isNew))
      yield* this.gapsIn(entryFor(member.name, entry), `${path}.${member.name}`, this.typeOf(member), member.name);
  }
}
