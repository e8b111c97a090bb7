import { corrupt, isCount, parseObject, toUtf8 } from '../stored-json.js';
import { isVersion } from '../version.js';

/** The lasting proof that a write was committed. */
export interface Receipt {
  readonly previousVersion: string;
  /** Equal to `previousVersion` when the write changed nothing. */
  readonly version: string;
  readonly operationId: string;
  /** How many keywords and patterns were added. */
  readonly added: number;
  readonly removed: number;
  /** How many stayed and got other details. Absent when there are none. */
  readonly changed?: number;
  /** Absent unless the policy was set, changed or cleared. */
  readonly policyChanged?: boolean;
}

export function encodeReceipt({
  previousVersion,
  version,
  operationId,
  added,
  removed,
  changed,
  policyChanged,
}: Receipt): Uint8Array {
  return toUtf8(
    JSON.stringify({
      PreviousVersion: previousVersion,
      Version: version,
      OperationID: operationId,
      Added: added,
      Removed: removed,
      Changed: changed || undefined,
      PolicyChanged: policyChanged || undefined,
    }),
  );
}

export function decodeReceipt(bytes: Uint8Array, operationId: string): Receipt {
  const what = `the receipt of operation ${operationId}`;
  const { PreviousVersion, Version, OperationID, Added, Removed, Changed, PolicyChanged } = parseObject(
    bytes,
    what,
  );
  if (OperationID !== operationId) throw corrupt(`${what} names another operation`);
  if (!isVersion(PreviousVersion) || !isVersion(Version) || !isCount(Added) || !isCount(Removed)) {
    throw corrupt(`${what} lacks a field`);
  }
  const counts = { added: Added, removed: Removed, ...(isCount(Changed) && { changed: Changed }) };
  return {
    previousVersion: PreviousVersion,
    version: Version,
    operationId,
    ...counts,
    ...(PolicyChanged === true && { policyChanged: true }),
  };
}
