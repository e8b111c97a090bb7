// The atomic steps of the V3 protocol, in Lua. Redis does not undo a script that fails halfway, so each one
// reads and checks first. Each answers with a list that starts with 'ok' or with the name of a refusal.
// Upstash bills every call inside a script, hence MGET and MSET. None needs cjson.
import { PRUNE_LOCK_MS } from '../store.js';

/** Times are formatted by hand, since Lua would write a large number with an exponent. */
const CLOCK = `
local time = redis.call('TIME')
local nowSeconds = time[1]
local now = nowSeconds * 1000 + math.floor(time[2] / 1000)
local function whole(number) return string.format('%.0f', number) end
local function liveUntil(leases, member)
  local expiry = tonumber(redis.call('ZSCORE', leases, member))
  if expiry and expiry > now then return expiry end
end`;

/** EVAL runs on the primary where a plain read may not. */
export const READ_LATEST = `return {'ok', unpack(redis.call('MGET', unpack(KEYS)))}`;

export const CREATE = `
local meta, active, generation, committed, generations = unpack(KEYS)
local id, version, case, layout, shards, manifest = unpack(ARGV)
if redis.call('EXISTS', meta) == 1 then return {'ok'} end
${CLOCK}
redis.call('ZADD', generations, nowSeconds, version)
redis.call('MSET', generation, manifest, committed, '1', active, version)
redis.call('HSET', meta, 'id', id, 'case', case, 'layout', layout, 'shards', shards)
return {'ok'}`;

export const ACQUIRE = `
local leases, maintenance, active, fence = unpack(KEYS)
local member, duration, version = unpack(ARGV)
${CLOCK}
local locked, activeVersion, highestToken = unpack(redis.call('MGET', maintenance, active, fence))
local expiry = liveUntil(leases, member)
if not expiry then
  if locked then return {'maintenance'} end
  if not activeVersion then return {'absent'} end
  if activeVersion ~= version then return {'conflict', activeVersion} end
  expiry = now + duration
  redis.call('ZADD', leases, whole(expiry), member)
end
return {'ok', whole(expiry), highestToken or '0'}`;

export const RENEW = `
local leases, fence = unpack(KEYS)
local member, duration = unpack(ARGV)
${CLOCK}
if not liveUntil(leases, member) then return {'expired'} end
local highestToken = redis.call('MGET', fence)[1]
redis.call('ZADD', leases, whole(now + duration), member)
return {'ok', whole(now + duration), highestToken or '0'}`;

export const MIRROR = `
local writers, maintenance, fence = unpack(KEYS)
local member, expiry, globalFence = unpack(ARGV)
${CLOCK}
local locked, shardFence = unpack(redis.call('MGET', maintenance, fence))
if locked then return {'maintenance'} end
if tonumber(expiry) <= now then return {'expired'} end
if tonumber(shardFence or '0') > tonumber(globalFence) then return {'fenced'} end
redis.call('ZADD', writers, expiry, member)
if shardFence ~= globalFence then redis.call('MSET', fence, globalFence) end
return {'ok'}`;

/** Lua's `unpack` fails at about 8,000 values, and STAGE passes two for each object. */
export const MAX_STAGED_PER_SCRIPT = 2048;

/**
 * KEYS: registry, writers, maintenance, active, then each object's key. ARGV: the lease or '', the version
 * that must still be active or '', then each object's id and bytes.
 */
export const STAGE = `
local registry, writers = KEYS[1], KEYS[2]
local member, version = ARGV[1], ARGV[2]
${CLOCK}
local stored = redis.call('MGET', unpack(KEYS, 3))
if member ~= '' then
  if stored[1] then return {'maintenance'} end
  if not liveUntil(writers, member) then return {'expired'} end
end
if version ~= '' and stored[2] and stored[2] ~= version then return {'conflict', stored[2]} end
local registrations, absent, values = {}, {}, {}
for i = 1, #KEYS - 4 do
  local key, id, bytes = KEYS[i + 4], ARGV[2 * i + 1], ARGV[2 * i + 2]
  if not stored[i + 2] then
    absent[#absent + 1] = key
    values[#values + 1] = key
    values[#values + 1] = bytes
  elseif stored[i + 2] ~= bytes then
    return {'differs', key}
  end
  registrations[2 * i - 1], registrations[2 * i] = nowSeconds, id
end
-- MGET reads a key of another type as absent.
if #absent > 0 and redis.call('EXISTS', unpack(absent)) > 0 then
  for _, key in ipairs(absent) do
    if redis.call('EXISTS', key) == 1 then return {'differs', key} end
  end
end
redis.call('ZADD', registry, 'NX', unpack(registrations))
if #values > 0 then redis.call('MSET', unpack(values)) end
return {'ok'}`;

/** A script for the same reason as READ_LATEST. It refuses nothing, and answers with the bare number. */
export const COUNT_ABSENT = `return #KEYS - redis.call('EXISTS', unpack(KEYS))`;

/** The one MSET is the commit. The third element of the reply is 1 where readers still have to be told. */
export const COMMIT = `
local operation, maintenance, active, writers, generation, committed, generations, meta = unpack(KEYS)
local member, previous, version, sequence, layout, shards, receipt, channel = unpack(ARGV)
local earlier, locked, activeVersion = unpack(redis.call('MGET', operation, maintenance, active))
if earlier then return {'ok', earlier, 0} end
if locked then return {'maintenance'} end
${CLOCK}
if not liveUntil(writers, member) then return {'expired'} end
if not activeVersion then return {'absent'} end
if activeVersion ~= previous then return {'conflict', activeVersion} end
if redis.call('EXISTS', generation) == 0 then return {'unprepared'} end
if version == previous then
  redis.call('MSET', operation, receipt)
  return {'ok', receipt, 0}
end
if #redis.call('HGETALL', meta) == 0 then return {'absent'} end
redis.call('ZADD', generations, nowSeconds, version)
redis.call('HSET', meta, 'layout', layout, 'shards', shards)
redis.call('MSET', operation, receipt, committed, sequence, active, version)
local published = pcall(redis.call, 'PUBLISH', channel, version)
return {'ok', receipt, published and 0 or 1}`;

/**
 * A token alone cannot tell a resent step from a rival, so `maintenance-owner` pairs it with the pruner's
 * random id. Go does not know that key; it expires with the lock.
 */
export const BEGIN_PRUNE = `
local maintenance, ownerKey, fence, active, writers, leases = unpack(KEYS)
local owner = ARGV[1]
${CLOCK}
local token, holder, activeVersion = unpack(redis.call('MGET', maintenance, ownerKey, active))
if token and holder ~= owner .. '/' .. token then return {'maintenance'} end
if not activeVersion then return {'absent'} end
local readers = redis.call('ZRANGEBYSCORE', leases, '(' .. whole(now), '+inf')
if not token then
  if #redis.call('ZRANGEBYSCORE', writers, '(' .. whole(now), '+inf', 'LIMIT', 0, 1) > 0 then
    return {'writer'}
  end
  token = whole(redis.call('INCR', fence))
  redis.call('ZREMRANGEBYSCORE', writers, '-inf', whole(now))
  redis.call('ZREMRANGEBYSCORE', leases, '-inf', whole(now))
  redis.call('SET', ownerKey, owner .. '/' .. token, 'PX', ${PRUNE_LOCK_MS})
  redis.call('SET', maintenance, token, 'PX', ${PRUNE_LOCK_MS})
end
return {'ok', token, whole(now), activeVersion, readers}`;

export const END_PRUNE = `
local maintenance, ownerKey = unpack(KEYS)
local token, holder = unpack(redis.call('MGET', maintenance, ownerKey))
if token and holder == ARGV[1] .. '/' .. token then redis.call('DEL', maintenance, ownerKey) end
return {'ok'}`;

export const LOCK_SHARD = `
local maintenance, fence, writers = unpack(KEYS)
local token = ARGV[1]
${CLOCK}
local holder, shardFence = unpack(redis.call('MGET', maintenance, fence))
if tonumber(shardFence or '0') > tonumber(token) then return {'fenced'} end
if holder and holder ~= token then return {'maintenance'} end
if #redis.call('ZRANGEBYSCORE', writers, '(' .. whole(now), '+inf', 'LIMIT', 0, 1) > 0 then
  return {'writer'}
end
redis.call('ZREMRANGEBYSCORE', writers, '-inf', whole(now))
redis.call('MSET', fence, token)
redis.call('SET', maintenance, token, 'PX', ${PRUNE_LOCK_MS})
return {'ok'}`;

export const UNLOCK_SHARD = `
if redis.call('MGET', KEYS[1])[1] == ARGV[1] then redis.call('DEL', KEYS[1]) end
return {'ok'}`;

/** KEYS start with maintenance, its owner and a registry; ARGV with the token. */
const HOLD_LOCK = `
local token, holder = unpack(redis.call('MGET', KEYS[1], KEYS[2]))
if token ~= ARGV[1] then return {'maintenance'} end
redis.call('PEXPIRE', KEYS[1], ${PRUNE_LOCK_MS})
if holder then redis.call('PEXPIRE', KEYS[2], ${PRUNE_LOCK_MS}) end`;

export const LIST_REGISTRY = `${HOLD_LOCK}
return {'ok', redis.call('ZRANGE', KEYS[3], ARGV[2], ARGV[3], 'WITHSCORES')}`;

/** Unregistering comes first because it alone can fail on a key's type. */
export const DELETE_OBJECTS = `${HOLD_LOCK}
if #KEYS > 3 then
  redis.call('ZREM', KEYS[3], unpack(ARGV, 2))
  redis.call('DEL', unpack(KEYS, 4))
end
return {'ok'}`;
