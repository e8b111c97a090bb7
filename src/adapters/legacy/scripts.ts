// The Lua of V1 and V2. Each script answers with one word, checks everything before its first write since
// Lua does not roll back, and is safe to run twice. None needs cjson: lists arrive as flat arguments, or packed in one.
import { ACL_CHECK } from '../redis/scripts.js';

export type ScriptAnswer = 'done' | 'conflict' | 'is-v1' | 'is-v2' | 'missing' | 'locked' | 'lock-lost';

/** `inSlices` stays well below the 8,000 values at which `unpack` fails. */
const HELPERS = `${ACL_CHECK}
local function exists(key) return redis.call('EXISTS', key) == 1 end
local function inSlices(list, first, last, apply)
  for from = first, last, 1000 do apply(unpack(list, from, math.min(from + 999, last))) end
end
local function delete(...) redis.call('DEL', ...) end
`;

/** KEYS: trie, V1's prefix. ARGV: version. */
export const CREATE = `
if redis.call('EXISTS', KEYS[1], KEYS[2]) == 0 then
  redis.call('HSET', KEYS[1], 'keywords', '[]', 'prefixes', '[""]', 'version', ARGV[1])
end
return 'done'
`;

/**
 * KEYS: trie, outputs, V1's prefix. ARGV: version read, new version, keywords, prefixes, and the output pairs in one
 * argument, since a server may cap their number. Each name or value there is its length in bytes, a colon and itself.
 */
export const WRITE = `${HELPERS}
local trie, outputs = KEYS[1], KEYS[2]
local packed, fields, at = ARGV[5] or '', {}, 1
while at <= #packed do
  local _, colon, length = string.find(packed, '^(%d+):', at)
  if not length then break end
  at = colon + length + 1
  fields[#fields + 1] = string.sub(packed, colon + 1, at - 1)
end
if #ARGV ~= 5 or at ~= #packed + 1 or #fields % 2 == 1 then return redis.error_reply('ERR malformed write') end
local version = redis.call('HGET', trie, 'version') or ''
if version == ARGV[2] then return 'done' end
if version ~= ARGV[1] then return 'conflict' end
if version == '' and not exists(trie) and exists(KEYS[3]) then return 'conflict' end
local refusal = forbidden('DEL', outputs) or forbidden('HSET', outputs, 'field', 'value')
if refusal then return refusal end

redis.call('HSET', trie, 'keywords', ARGV[3], 'prefixes', ARGV[4], 'version', ARGV[2])
delete(outputs)
inSlices(fields, 1, #fields, function(...) redis.call('HSET', outputs, ...) end)
return 'done'
`;

/** KEYS: trie, outputs, nodes, V1's prefix. ARGV: version. An empty trie must never come to hide V1. */
export const FLUSH_V2 = `${HELPERS}
if not exists(KEYS[1]) and exists(KEYS[4]) then return 'is-v1' end
local refusal = forbidden('HSET', KEYS[1], 'field', 'value')
if refusal then return refusal end

delete(KEYS[1], KEYS[2], KEYS[3])
redis.call('HSET', KEYS[1], 'keywords', '[]', 'prefixes', '[""]', 'version', ARGV[1])
return 'done'
`;

/** KEYS: trie, lock, then the V1 keys to delete. */
export const FLUSH_V1 = `${HELPERS}
if exists(KEYS[1]) then return 'is-v2' end
if exists(KEYS[2]) then return 'locked' end
inSlices(KEYS, 3, #KEYS, delete)
return 'done'
`;

/** KEYS: V1's keyword, trie, outputs, nodes. */
export const ROLL_BACK = `
if redis.call('EXISTS', KEYS[1]) == 0 then return 'missing' end
redis.call('DEL', KEYS[2], KEYS[3], KEYS[4])
return 'done'
`;

// The scripts of a migration start with the same KEYS (lock; staged trie, outputs and nodes) and the same
// ARGV (the owner's token, the lock's lifetime in seconds).

const WHILE_LOCK_IS_OURS = `
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 'lock-lost' end
`;

/** More KEYS: trie, V1's prefix. */
export const BEGIN_MIGRATION = `${HELPERS}
local owner = redis.call('GET', KEYS[1])
if owner and owner ~= ARGV[1] then return 'locked' end
if exists(KEYS[5]) then return 'is-v2' end
if not exists(KEYS[6]) then return 'missing' end
redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2])
return 'done'
`;

/**
 * More ARGV: the place in KEYS of a staged hash, then its pairs; with neither, it only renews. What is staged
 * expires with the lock, so a migration that dies leaves nothing behind.
 */
export const STAGE = `${HELPERS}${WHILE_LOCK_IS_OURS}
for index = 1, 4 do redis.call('EXPIRE', KEYS[index], ARGV[2]) end
if ARGV[3] then
  local staged = KEYS[tonumber(ARGV[3])]
  inSlices(ARGV, 4, #ARGV, function(...) redis.call('HSET', staged, ...) end)
  redis.call('EXPIRE', staged, ARGV[2])
end
return 'done'
`;

/**
 * More KEYS: trie, outputs, nodes, V1's keyword and prefix, then the V1 keys to delete. More ARGV: the three
 * staged hashes' sizes, then those of V1's keyword and prefix as they were read.
 */
export const SWAP = `${HELPERS}${WHILE_LOCK_IS_OURS}
if exists(KEYS[5]) then return exists(KEYS[2]) and 'is-v2' or 'done' end
for index = 2, 4 do
  if redis.call('HLEN', KEYS[index]) ~= tonumber(ARGV[index + 1]) then return 'lock-lost' end
end
if redis.call('SCARD', KEYS[8]) ~= tonumber(ARGV[6]) or redis.call('ZCARD', KEYS[9]) ~= tonumber(ARGV[7]) then
  return 'conflict'
end
local refusal = forbidden('RENAME', KEYS[2], KEYS[5]) or forbidden('PERSIST', KEYS[5])
if refusal then return refusal end

delete(KEYS[6], KEYS[7])
for index = 2, 4 do
  if exists(KEYS[index]) then
    redis.call('RENAME', KEYS[index], KEYS[index + 3])
    redis.call('PERSIST', KEYS[index + 3])
  end
end
inSlices(KEYS, 10, #KEYS, delete)
return 'done'
`;

/** More KEYS: those of V1 that did not fit in the swap. */
export const SWEEP = `${HELPERS}${WHILE_LOCK_IS_OURS}
redis.call('EXPIRE', KEYS[1], ARGV[2])
inSlices(KEYS, 5, #KEYS, delete)
return 'done'
`;

export const END_MIGRATION = `
redis.call('DEL', KEYS[2], KEYS[3], KEYS[4])
if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end
return 'done'
`;
