// Makes values from the type declarations that the model clients ship, so that no field is left out by oversight.
import { readFileSync } from 'node:fs';

const TOKEN = /'[^']*'|"[^"]*"|`[^`]*`|[\w$.]+|=>|\S/g;

/** Reads the interfaces, aliases and namespaces of `.d.ts` files under node_modules. Classes are passed over. */
export function readDeclarations(...paths) {
  const types = new Map();
  for (const path of paths) {
    const source = readFileSync(new URL(`../../node_modules/${path}`, import.meta.url), 'utf8');
    new Parser(source.replace(/\/\*[\s\S]*?\*\//g, '').match(TOKEN), types).declarations([]);
  }
  return types;
}

class Parser {
  at = 0;

  constructor(tokens, types) {
    Object.assign(this, { tokens, types });
  }

  peek = (ahead = 0) => this.tokens[this.at + ahead];
  next = () => this.tokens[this.at++];
  take = (token) => this.peek() === token && this.next();

  skipTo(closer) {
    const closers = { '{': '}', '(': ')', '<': '>', '[': ']' };
    for (let token = this.next(); token !== closer; token = this.next())
      if (Object.hasOwn(closers, token)) this.skipTo(closers[token]);
  }

  declarations(scope) {
    while (this.at < this.tokens.length && !this.take('}')) {
      const word = this.next();
      const name = [...scope, this.peek()];
      if (word === '{') this.skipTo('}');
      else if (word === 'namespace') {
        this.at += 2;
        this.declarations(name);
      } else if (word === 'type' && this.peek(1) === '=') {
        this.at += 2;
        this.types.set(name.join('.'), this.union(scope));
      } else if (word === 'interface' && this.peek(1) !== '<') {
        this.at++;
        const all = [];
        while (this.take('extends') || this.take(',')) all.push(this.single(scope));
        this.types.set(name.join('.'), { all: [...all, this.single(scope)] });
      }
    }
  }

  union(scope) {
    const any = [];
    this.take('|');
    do {
      const all = [this.single(scope)];
      while (this.take('&')) all.push(this.single(scope));
      any.push(all.length > 1 ? { all } : all[0]);
    } while (this.take('|'));
    return { any };
  }

  single(scope) {
    let type = this.plain(scope);
    while (this.take('[')) {
      this.skipTo(']');
      type = { items: type };
    }
    return type;
  }

  plain(scope) {
    const token = this.next();
    if (token === '{') return this.members(scope);
    if (token === '(') {
      const inner = this.union(scope);
      this.skipTo(')');
      return inner;
    }
    if (token[0] === "'") return { literal: token.slice(1, -1) };
    if (!this.take('<')) return { name: token, scope };
    const parameters = [];
    do parameters.push(this.union(scope));
    while (this.take(','));
    this.skipTo('>');
    if (token === 'Array') return { items: parameters[0] };
    return token === 'Record' ? { fields: { '*': parameters[1] } } : parameters[0];
  }

  members(scope) {
    const fields = {};
    while (!this.take('}')) {
      this.take('readonly');
      const name = this.next();
      if (name === '[') this.skipTo(']');
      this.take('?');
      const isMethod = this.peek() !== ':' || (this.peek(1) === '(' && this.peek(3) !== '&');
      if (!isMethod && this.next()) fields[name === '[' ? '*' : name] = this.union(scope);
      this.skipTo(';');
    }
    return { fields };
  }
}

/**
 * Values of a type, with `text` in every free string. Between them they take every branch of every union. Where the
 * type allows any JSON, its keys are those that are structure elsewhere.
 */
export function valuesOf(types, root, text) {
  const anyJson = { id: text, type: text, name: text, data: text, signature: text, [text]: [{ role: text }] };
  const primitives = {
    string: [text],
    number: [7],
    boolean: [true],
    false: [false],
    true: [true],
    unknown: [anyJson],
  };
  Object.assign(primitives, {
    JSONValue: [anyJson],
    JSONObject: [anyJson],
    JSONSchema7: [{ description: text }],
  });
  /** A list that has run out repeats its first value. An object need not come twice. */
  const zip = (lists, join) =>
    Array.from({ length: Math.max(1, ...lists.map((list) => list.length)) }, (_, i) =>
      join(lists.map((list) => list[i] ?? (typeof list[0] !== 'object' ? list[0] : undefined))),
    );

  function expand(type, within) {
    if (type.literal !== undefined) return [type.literal];
    if (type.any) return type.any.flatMap((each) => expand(each, within));
    if (type.items) return [expand(type.items, within)];
    if (type.all) {
      const lists = type.all.map((each) => expand(each, within));
      return zip(lists, (parts) => (typeof parts[0] === 'string' ? parts[0] : Object.assign({}, ...parts)));
    }
    if (type.fields) {
      const names = Object.keys(type.fields).map((name) => (name === '*' ? 'own' : name));
      const lists = Object.values(type.fields).map((each) => expand(each, within));
      return zip(lists, (items) =>
        Object.fromEntries(items.map((item, i) => [names[i], item]).filter(([, item]) => item !== undefined)),
      );
    }
    if (Object.hasOwn(primitives, type.name)) return primitives[type.name];
    // Hundreds of models' names would only repeat the other fields.
    if (/Model$/.test(type.name)) return [text];
    const name = type.name.replace(/^(?:\w+API|Shared)\./, '');
    const found = [
      ...type.scope.map((_, i) => [...type.scope.slice(0, i + 1), name].join('.')).reverse(),
      name,
    ].find((each) => types.has(each));
    return found && !within.includes(found) ? expand(types.get(found), [...within, found]) : [];
  }
  return expand({ name: root, scope: [] }, []);
}

/** Each string of a value, with the object that holds it and the fields that lead there. */
export function* stringsOf(value, path = [], holder = undefined) {
  if (typeof value === 'string') yield { text: value, path, holder };
  else if (Array.isArray(value)) for (const item of value) yield* stringsOf(item, path, holder);
  else for (const [name, item] of Object.entries(value ?? {})) yield* stringsOf(item, [...path, name], value);
}
