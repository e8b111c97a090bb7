/**
 * Makes `instanceof` hold for the same class in another copy of this package. A program has two where `require`
 * cannot load an ES module, and passes matchers, stores and errors from one to the other.
 */
export function recognizeAcrossCopies(own: { prototype: object }, name: string): void {
  const mark = Symbol.for(`acor-wasm.${name}`);
  Object.defineProperty(own.prototype, mark, { value: true });
  Object.defineProperty(own, Symbol.hasInstance, {
    value(this: unknown, candidate: Record<symbol, unknown> | undefined): boolean {
      // A subclass inherits this method, and must not take every instance of its parent for its own.
      if (this !== own) return Function.prototype[Symbol.hasInstance].call(this, candidate);
      return candidate?.[mark] === true;
    },
  });
}
