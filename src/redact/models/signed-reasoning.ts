// A provider refuses signed reasoning that comes back changed. The reader gets it redacted, so the original is kept
// here and takes its place in a later request.
import { type Fields, isObject } from '../value.js';

/** In UTF-16 units. Past it, the reasoning that was used longest ago is forgotten. */
const MAX_KEPT = 4_000_000;

/** The AI SDK keeps a signature under the provider's name. */
export function signatureOf(part: Fields): string | undefined {
  const providers = part.providerOptions ?? part.providerMetadata;
  for (const holder of [part, ...(isObject(providers) ? Object.values(providers) : [])]) {
    if (isObject(holder) && typeof holder.signature === 'string' && holder.signature) return holder.signature;
  }
  return undefined;
}

export class SignedReasoning {
  readonly #originals = new Map<string, string>();
  #kept = 0;

  note(signature: string, original: string, edited: string): void {
    this.#forget(signature);
    if (edited !== original) this.#keep(signature, original);
  }

  /** What to send for reasoning that the caller holds as `text`. */
  originalOf(signature: string, text: string): string {
    const original = this.#forget(signature);
    if (original !== undefined) this.#keep(signature, original);
    return original ?? text;
  }

  #keep(signature: string, original: string): void {
    this.#kept += signature.length + original.length;
    for (const oldest of this.#originals.keys()) {
      if (this.#kept <= MAX_KEPT) break;
      this.#forget(oldest);
    }
    this.#originals.set(signature, original);
  }

  #forget(signature: string): string | undefined {
    const original = this.#originals.get(signature);
    if (original !== undefined) this.#kept -= signature.length + original.length;
    this.#originals.delete(signature);
    return original;
  }
}
