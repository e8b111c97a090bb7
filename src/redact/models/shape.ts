// How to say which parts of a request or reply are structure. Whatever a shape does not name is searched.
import type { Fields } from '../value.js';

/** What a string is searched as. `'reasoning'` is prose that its provider may have signed. */
export type TextKind = 'prose' | 'json' | 'reasoning';

export type Treatment =
  | TextKind
  /** The caller's own value: every string, key and number in it is searched, whatever the keys are called. */
  | 'data'
  /** An id, a type or another word of the protocol. It is kept, unless it has white space and so is none of those. */
  | 'token'
  /** A signature, a credential for the provider, or binary data. */
  | 'opaque'
  /** A file's bytes or its URL. A file of text is searched. */
  | 'file'
  /** Prose, unless it is a data URL and so a file. */
  | 'url'
  /** Log probabilities and token ids, which spell the text out. */
  | 'emptied'
  | 'omitted'
  /** An object from the caller's names to JSON schemas. */
  | 'schemas'
  | Shape;

/** A function is given the object that holds the field. */
export type Rule = Treatment | ((holder: Fields) => Treatment);

/**
 * An object of a protocol, or an array of them. Its keys and numbers are kept. `'*'` is the rule for the fields that
 * it does not name, which are otherwise data. A string in place of the object is prose.
 */
export interface Shape {
  readonly [field: string]: Rule;
}

/** Undefined for a field that the shape does not know. */
export function treatmentOf(shape: Shape, holder: Fields, field: string): Treatment | undefined {
  const rule = Object.hasOwn(shape, field) ? shape[field] : shape['*'];
  return typeof rule === 'function' ? rule(holder) : rule;
}

/** One rule for several fields, which white space separates. */
export function each(fields: string, rule: Rule): Shape {
  return Object.fromEntries(
    fields
      .trim()
      .split(/\s+/)
      .map((field) => [field, rule]),
  );
}

/** For fields that hold either a token, such as `'auto'` or an id, or an object. */
export function tokenOr(fields: string, shape: () => Shape): Shape {
  const ruleOf = (field: string) => (holder: Fields) =>
    typeof holder[field] === 'string' ? 'token' : shape();
  return Object.fromEntries(fields.split(' ').map((field) => [field, ruleOf(field)]));
}

export function typeOf(holder: Fields): string {
  return typeof holder.type === 'string' ? holder.type : '';
}

export const JSON_SCHEMA: Shape = {
  ...each('type format $schema', 'token'),
  ...each('title description $ref', 'prose'),
  ...each('const default enum examples', 'data'),
  ...each('properties patternProperties $defs definitions', 'schemas'),
  ...each(
    'items prefixItems additionalProperties propertyNames anyOf oneOf allOf not if then else',
    () => JSON_SCHEMA,
  ),
};
