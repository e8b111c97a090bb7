// What the operations that show stored things have in common.
import type { Dictionary } from '../../api/dictionary.js';
import type { Snapshot } from '../../api/read/listing.js';
import { type Fields, invalid } from '../wire/fields.js';
import type { Io, OperationOn } from './service.js';

const MAX_LIMIT = 10_000;

export function listing<Target>(
  rpc: string,
  route: string,
  fields: string[],
  run: OperationOn<Target>['run'],
): OperationOn<Target> {
  return { rpc, path: `/v1/versioned/${route}`, fields, isStrict: true, access: 'list', run };
}

export function limitOf(request: Fields, fallback: number): number {
  const limit = request.count('limit') || fallback;
  if (limit > MAX_LIMIT) throw invalid('limit', `at most ${MAX_LIMIT}`);
  return limit;
}

export async function withVersion<Result>(
  dictionary: Dictionary,
  version: string | undefined,
  io: Io,
  work: (snapshot: Snapshot) => Promise<Result>,
): Promise<Result> {
  const snapshot = await dictionary.snapshot({ version, ...io });
  try {
    return await work(snapshot);
  } finally {
    await snapshot.close();
  }
}
