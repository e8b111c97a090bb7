// The structure of Chat Completions, Responses and Anthropic's Messages, and of the servers that imitate them. The
// three seldom use one name for two things, so one set of shapes serves them all, whatever the URL.
import { type Fields, isObject } from '../value.js';
import { each, JSON_SCHEMA, type Shape, type Treatment, tokenOr, typeOf } from './shape.js';

const IDS = `id call_id tool_call_id tool_use_id tool_id item_id caller_id approval_request_id response_id
  previous_response_id previous_message_id request_id custom_id file_id file_ids vector_store_ids container_id skill_id
  connector_id tunnel_id tab_id download_id workspace_id user_profile_id first_id last_id system_fingerprint fingerprint
  obfuscation`;
/** Fields whose values the protocol lists. */
const CHOICES = `type object role status phase model finish_reason stop_reason error_code detail media_type file_type
  format mode ttl effort reasoning_effort verbosity service_tier speed inference_geo truncation include modalities
  display prompt_cache_retention allowed_callers execution button channel encoding_format memory_limit
  search_context_size`;
const TOOL_NAMES = 'tool_name tool_names toolset_name server_label server_name';

/** What every object of these protocols may have. */
const STRUCTURE: Shape = {
  ...each(`${IDS} ${CHOICES} ${TOOL_NAMES}`, 'token'),
  ...each('signature encrypted_content encrypted_index encrypted_stdout thought_signature', 'opaque'),
  ...each('logprobs prompt_logprobs token_ids prompt_token_ids', 'emptied'),
};

/** Options and counts, at any depth. */
export const SETTINGS: Shape = {
  ...STRUCTURE,
  ...each('summary generate_summary context reason category ranker version oversized_image', 'token'),
  ...tokenOr('voice', () => SETTINGS),
  source: () => PART,
  '*': () => SETTINGS,
};

const FILTER: Shape = { type: 'token', value: 'data', filters: () => FILTER };

const TOOL: Shape = {
  ...STRUCTURE,
  ...each(
    `name syntax size quality background output_format moderation input_fidelity action search_content_types
     response_inclusion`,
    'token',
  ),
  ...tokenOr('container environment require_approval', () => SETTINGS),
  description: 'prose',
  ...each('authorization authorization_token', 'opaque'),
  headers: each('authorization Authorization', 'opaque'),
  filters: FILTER,
  ...each('parameters input_schema output_schema schema', JSON_SCHEMA),
  ...each('cache_control citations configs ranking_options url_sources', SETTINGS),
  ...each('function custom tools allowed_tools json_schema format grammar user_location', () => TOOL),
  input_image_mask: () => PART,
};

const CALL: Shape = { name: 'token', arguments: 'json', input: 'prose' };
const AUDIO: Shape = { ...STRUCTURE, data: 'opaque', transcript: 'prose' };
const FILE: Shape = { ...STRUCTURE, url: 'url', file_data: 'file', filename: 'prose' };

const hasType = (item: unknown) => !isObject(item) || typeof (item.type ?? item.role) === 'string';
/** A tool's output is either parts, which have types, or a value of the caller's. */
const partsOrData = (value: unknown): Treatment => ([value].flat().every(hasType) ? PART : 'data');
const isSignable = (holder: Fields) => /^(?:compaction(?:_delta)?|reasoning\.text)$/.test(typeOf(holder));
/** In any other message, `name` is that of the person who speaks. */
const namesTool = (holder: Fields) =>
  /_(?:use|call|request|reference|arguments\.done)$/.test(typeOf(holder)) ||
  holder.role === 'function' ||
  holder.role === 'tool';

/** A message, an item, a block or a part of one. */
export const PART: Shape = {
  ...STRUCTURE,
  name: (holder) => (namesTool(holder) ? 'token' : 'prose'),
  namespace: 'token',
  text: (holder) => (isSignable(holder) ? 'reasoning' : 'prose'),
  thinking: (holder) => (typeof holder.thinking === 'string' ? 'reasoning' : PART),
  content: (holder) => (isSignable(holder) ? 'reasoning' : partsOrData(holder.content)),
  ...each('refusal reasoning reasoning_content input', 'prose'),
  ...each('arguments partial_json', 'json'),
  ...each('function function_call custom', CALL),
  ...each('audio input_audio', AUDIO),
  file: FILE,
  file_data: 'file',
  image_url: (holder) => (isObject(holder.image_url) ? FILE : 'url'),
  ...each('file_url url', 'url'),
  data(holder) {
    if (typeOf(holder) === 'base64') return 'file';
    return /^(?:redacted_thinking|reasoning\.encrypted|output_audio)$/.test(typeOf(holder))
      ? 'opaque'
      : 'data';
  },
  result: (holder) => (typeOf(holder) === 'image_generation_call' ? 'opaque' : 'data'),
  output: (holder) => (typeOf(holder) === 'shell_call_output' ? PART : partsOrData(holder.output)),
  ...each('cache_control prompt_cache_breakpoint caller container stop_details transformations', SETTINGS),
  ...each(
    `tool_calls reasoning_details thinking_blocks summary source sources citations citation annotations url_citation
     action actions operation outcome outputs results environment pending_safety_checks acknowledged_safety_checks
     tool_references state_changes tabs images skills`,
    () => PART,
  ),
  extra_content: { google: STRUCTURE },
  tools: TOOL,
};

/** An error may quote any part of the request, so next to nothing in it is structure. */
export const ERROR: Shape = { ...each('type code request_id', 'token'), error: () => ERROR };

/** A request, a reply, or an event of a stream. */
export const BODY: Shape = {
  ...STRUCTURE,
  ...each(
    'messages input instructions system output content prediction item part content_block delta annotation',
    PART,
  ),
  message: (holder) => (typeOf(holder) === 'message_start' ? BODY : PART),
  name: PART.name,
  ...each('tools functions response_format text output_config mcp_servers', TOOL),
  ...tokenOr('tool_choice function_call', () => TOOL),
  ...tokenOr('container conversation', () => SETTINGS),
  ...each(
    `usage reasoning thinking audio stream_options cache_control prompt_cache_options context_management
     incomplete_details stop_details diagnostics moderation web_search_options logit_bias`,
    SETTINGS,
  ),
  prompt: { id: 'token', version: 'token' },
  arguments: 'json',
  ...each('partial_image_b64 b64_json embedding', 'opaque'),
  error: ERROR,
  ...each('choices response requests params data', () => BODY),
};

/** In a URL, `key` is the caller's own for the provider. */
export const QUERY: Shape = {
  ...STRUCTURE,
  ...each('key api-version after before after_id before_id', 'token'),
};
