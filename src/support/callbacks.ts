/** Calls a caller's callback, which may be async. It can neither fail nor delay the work that it is told about. */
export function callSafely<Value>(
  callback: ((value: Value) => unknown) | undefined,
  value: Value,
  onError: (error: unknown) => void = () => {},
): void {
  if (callback) new Promise((resolve) => resolve(callback(value))).catch(onError);
}

export function toError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
