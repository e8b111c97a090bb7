// The atomic steps of the V3 protocol, in Lua. Redis does not undo a script that fails halfway, so each one
// reads and checks first. Each answers with a list that starts with 'ok' or with the name of a refusal.
// Upstash bills every call inside a script, hence MGET and MSET. None needs cjson.
//
// Over `maxmemory`, Redis refuses a script whose first write can grow memory, and runs one whose first write is a
// removal. So every step of a prune, a delete and a snapshot starts with a removal or a change of expiry.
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

/** Gives the keys from `firstKey` on with the arguments from `firstArg` on, as MSET takes them. */
const LOOSE_VALUES = `
local function looseValues(firstKey, firstArg)
  local values = {}
  for i = 0, #KEYS - firstKey do values[2 * i + 1], values[2 * i + 2] = KEYS[firstKey + i], ARGV[firstArg + i] end
  return unpack(values)
end`;

/** Needs CLOCK. */
const STAMP = `
local function stamped(record) return '{"Time":' .. whole(now) .. ',' .. string.sub(record, 2) end`;

/** Ends a script with a reply for RedisWriter, which publishes from the client where Lua may not. */
const ANNOUNCE = `
local function announced(channel, version, result)
  return {'ok', pcall(redis.call, 'PUBLISH', channel, version) and 0 or {version}, result}
end`;

/**
 * `forbidden` asks the ACL about a later write, whose refusal would leave an earlier one standing. Before Redis 7,
 * which has no `acl_check_cmd`, it passes.
 */
export const ACL_CHECK = `
local function forbidden(...)
  local known, allowed = pcall(function(...) return redis.acl_check_cmd(...) end, ...)
  return known and not allowed and redis.error_reply('NOPERM this user may not run ' .. (...))
end`;

/** EVAL runs on the primary where a plain read may not. */
export const READ_LATEST = `return {'ok', unpack(redis.call('MGET', unpack(KEYS)))}`;

/** It is announced for the readers of a deleted dictionary of that name. */
export const CREATE = `
local meta, active, generation, committed, generations, log = unpack(KEYS)
local id, version, case, layout, shards, manifest, channel, record = unpack(ARGV)
if redis.call('EXISTS', meta) == 1 then return {'ok', 0} end
${CLOCK}${STAMP}${LOOSE_VALUES}${ANNOUNCE}
redis.call('ZADD', generations, nowSeconds, version)
redis.call('MSET', generation, manifest, committed, '1', active, version, log, stamped(record), looseValues(7, 9))
redis.call('HSET', meta, 'id', id, 'case', case, 'layout', layout, 'shards', shards)
return announced(channel, version)`;

export const CLAIM_TURN = `
local owner, duration = unpack(ARGV)
if (redis.call('MGET', KEYS[1])[1] or owner) ~= owner then return {'ok'} end
redis.call('DEL', KEYS[1])
if duration ~= '0' then redis.call('SET', KEYS[1], owner, 'PX', duration) end
return {'ok'}`;

/** An old version must be stored when it is leased: a prune, Go's too, fails on a leased version that is not. */
export const ACQUIRE = `
local leases, generation, committed = unpack(KEYS)
local member, duration, version, role, mayBeOld, turnOwner = unpack(ARGV)
${CLOCK}
local locked, activeVersion, highestToken, turn, ledger = unpack(redis.call('MGET', unpack(KEYS, 4)))
local expiry = liveUntil(leases, member)
if not expiry then
  if locked then return {'maintenance'} end
  if not activeVersion then return {'absent'} end
  if activeVersion ~= version then
    if mayBeOld == '0' then return {'conflict', activeVersion} end
    if redis.call('EXISTS', generation, committed) < 2 then return {'pruned', version} end
  end
  if turn and turnOwner ~= '' and turn ~= turnOwner then return {'turn'} end
  if role == 'reader' then redis.call('ZREMRANGEBYSCORE', leases, '-inf', whole(now)) end
  expiry = now + duration
  redis.call('ZADD', leases, whole(expiry), member)
end
return {'ok', whole(expiry), highestToken or '0', ledger or ''}`;

export const RENEW = `
local leases, fence = unpack(KEYS)
local member, duration = unpack(ARGV)
${CLOCK}
if not liveUntil(leases, member) then return {'expired'} end
local highestToken = redis.call('MGET', fence)[1]
redis.call('ZREMRANGEBYSCORE', leases, '-inf', whole(now))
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

/** The one MSET is the commit. */
export const COMMIT = `
local operation, maintenance, active, writers, generation, committed, generations, meta, log = unpack(KEYS)
local member, previous, version, sequence, layout, shards, namesDetails, receipt, channel, record = unpack(ARGV)
local earlier, locked, activeVersion = unpack(redis.call('MGET', operation, maintenance, active))
if earlier then return {'ok', 0, earlier} end
if locked then return {'maintenance'} end
${CLOCK}${STAMP}${LOOSE_VALUES}${ANNOUNCE}
if not liveUntil(writers, member) then return {'expired'} end
if not activeVersion then return {'absent'} end
if activeVersion ~= previous then return {'conflict', activeVersion} end
if redis.call('EXISTS', generation) == 0 then return {'unprepared'} end
if version == previous then
  redis.call('MSET', operation, receipt)
  return {'ok', 0, receipt}
end
if #redis.call('HGETALL', meta) == 0 then return {'absent'} end
redis.call('ZADD', generations, nowSeconds, version)
redis.call('HSET', meta, 'layout', layout, 'shards', shards, unpack(namesDetails == '1' and {'details', '1'} or {}))
redis.call('MSET', operation, receipt, committed, sequence, active, version, log, stamped(record), looseValues(10, 11))
return announced(channel, version, receipt)`;

/**
 * A token alone cannot tell a resent step from a rival, so `maintenance-owner` pairs it with the pruner's
 * random id. Go does not know that key; it expires with the lock.
 */
function takingLock(check: string, effect = ''): string {
  return `
local maintenance, ownerKey, fence, active, writers, leases, ledgerKey, meta = unpack(KEYS)
local owner = ARGV[1]
${CLOCK}
local token, holder, activeVersion, ledger = unpack(redis.call('MGET', maintenance, ownerKey, active, ledgerKey))
if token and holder ~= owner .. '/' .. token then return {'maintenance'} end
${check}
local readers = redis.call('ZRANGEBYSCORE', leases, '(' .. whole(now), '+inf')
if not token then
  if #redis.call('ZRANGEBYSCORE', writers, '(' .. whole(now), '+inf', 'LIMIT', 0, 1) > 0 then
    return {'writer'}
  end
  redis.call('ZREMRANGEBYSCORE', writers, '-inf', whole(now))
  redis.call('ZREMRANGEBYSCORE', leases, '-inf', whole(now))
  token = whole(redis.call('INCR', fence))
  redis.call('SET', ownerKey, owner .. '/' .. token, 'PX', ${PRUNE_LOCK_MS})
  redis.call('SET', maintenance, token, 'PX', ${PRUNE_LOCK_MS})
  ${effect}
end
return {'ok', token, whole(now), activeVersion or '', readers, ledger or ''}`;
}

export const BEGIN_PRUNE = takingLock(`if not activeVersion then return {'absent'} end`);

export const BEGIN_DELETE = takingLock(
  '',
  `redis.call('DEL', active, meta) redis.call('HSET', meta, 'deleting', '1')`,
);

/** A Go reader whose refresh met the lock would otherwise stay stale until its next poll. */
export const END_PRUNE = `${ANNOUNCE}
local maintenance, ownerKey, active = unpack(KEYS)
local token, holder, activeVersion = unpack(redis.call('MGET', maintenance, ownerKey, active))
if not token or holder ~= ARGV[1] .. '/' .. token then return {'ok', 0} end
redis.call('DEL', maintenance, ownerKey)
if not activeVersion then return {'ok', 0} end
return announced(ARGV[2], activeVersion)`;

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

/** KEYS start with maintenance and its owner; ARGV with the token. */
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

export const PUT_VALUES = `${HOLD_LOCK}${LOOSE_VALUES}
redis.call('MSET', looseValues(3, 2))
return {'ok'}`;

export const DELETE_KEYS = `${HOLD_LOCK}
if #KEYS > 2 then redis.call('DEL', unpack(KEYS, 3)) end
return {'ok'}`;

/** A fence that is absent was removed by an earlier send of this step. */
export const DELETE_SHARD = `
local fence = redis.call('MGET', KEYS[1])[1]
if fence and fence ~= ARGV[1] then return {'fenced'} end
if fence then redis.call('DEL', unpack(KEYS)) end
return {'ok'}`;

/** KEYS: maintenance, meta, and the other keys that are left. If `deleting` is gone, so is all the rest. */
export const END_DELETE = `${ANNOUNCE}
if redis.call('HGETALL', KEYS[2])[1] ~= 'deleting' then return {'ok', 0} end
if redis.call('MGET', KEYS[1])[1] ~= ARGV[1] then return {'maintenance'} end
redis.call('DEL', unpack(KEYS))
return announced(ARGV[2], '')`;
