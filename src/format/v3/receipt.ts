import { corrupt, isCount, parseObject, toUtf8 } from '../stored-json.js';
import { isVersion } from '../version.js';

/** The lasting proof that a write was committed. */
export interface Receipt {
  readonly previousVersion: string;
  /** Equal to `previousVersion` when the write changed nothing. */
  readonly version: string;
  readonly operationId: string;
  /** How many keywords were added. */
  readonly added: number;
  readonly removed: number;
}

export function encodeReceipt({
  previousVersion,
  version,
  operationId,
  added,
  removed,
}: Receipt): Uint8Array {
  return toUtf8(
    JSON.stringify({
      PreviousVersion: previousVersion,
      Version: version,
      OperationID: operationId,
      Added: added,
      Removed: removed,
    }),
  );
}

export function decodeReceipt(bytes: Uint8Array, operationId: string): Receipt {
  const what = `the receipt of operation ${operationId}`;
  const { PreviousVersion, Version, OperationID, Added, Removed } = parseObject(bytes, what);
  if (OperationID !== operationId) throw corrupt(`${what} names another operation`);
  if (!isVersion(PreviousVersion) || !isVersion(Version) || !isCount(Added) || !isCount(Removed)) {
    throw corrupt(`${what} lacks a field`);
  }
  return { previousVersion: PreviousVersion, version: Version, operationId, added: Added, removed: Removed };
}
