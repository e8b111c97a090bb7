// Hits in Redis: a hash for each day. A report names only keys that start with `hits:`, so an ACL can let a reader
// write those and nothing else.
import { HITS_KEPT_MS, type HitBatch, REPORTER_KEPT_MS, ROOM_BY_KIND } from '../hits.js';
import type { StoreCallOptions } from '../store.js';
import type { KeyMaker } from './keys.js';
import { toPairs } from './replies.js';
import { ACL_CHECK } from './scripts.js';
import { send, type Transport } from './transport.js';

const ROOM = Object.entries(ROOM_BY_KIND).map(([kind, room]) => `${kind} = ${room}`);

/** Upstash bills every call inside a script, so the sums are made here and not by an HINCRBY for each counter. */
const ADD_HITS = `${ACL_CHECK}
local day, reporter = unpack(KEYS)
local number = ARGV[1]
if tonumber(redis.call('MGET', reporter)[1] or '0') >= tonumber(number) then return 0 end
local refusal = forbidden('HSET', day, 'field', 'value') or forbidden('PEXPIRE', day, '1')
if refusal then return refusal end

local names, sums, room = {}, {}, {${ROOM.join(', ')}}
for i = 2, #ARGV, 2 do names[i / 2] = ARGV[i] end
local stored, size = redis.call('HMGET', day, unpack(names)), redis.call('HLEN', day)
for i, name in ipairs(names) do
  if stored[i] or size < room[string.sub(name, 1, 1)] then
    if not stored[i] then size = size + 1 end
    sums[#sums + 1] = name
    sums[#sums + 1] = string.format('%.0f', (tonumber(stored[i]) or 0) + ARGV[2 * i + 1])
  end
end
redis.call('SET', reporter, number, 'PX', ${REPORTER_KEPT_MS})
if #sums == 0 then return 0 end
redis.call('HSET', day, unpack(sums))
redis.call('PEXPIRE', day, '${HITS_KEPT_MS}')
return 1`;

export async function addHits(
  transport: Transport,
  keys: KeyMaker,
  { day, reporter, number, counts }: HitBatch,
  options: StoreCallOptions,
): Promise<void> {
  const named = keys(undefined, `hits:${day}`, `hits:from:${reporter}`);
  await send(transport, { script: ADD_HITS, keys: named, args: [number, ...counts.flat()] }, options);
}

export async function readHits(
  transport: Transport,
  keys: KeyMaker,
  day: string,
  options: StoreCallOptions,
): Promise<Map<string, number>> {
  const fields = (await send(transport, ['HGETALL', keys(undefined, `hits:${day}`)[0]], options)) as string[];
  return new Map(toPairs(fields).map(([name, count]) => [name, Number(count) || 0]));
}
