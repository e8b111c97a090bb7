// A file inside a prompt or a reply, as a URL, a data URL, base64 or bytes. Only a file of text is opened.
import { Refusal, requireUtf8 } from './refusal.js';

const TEXT_TYPE = /^text\/|[/+-](?:json|jsonl|ndjson|xml|yaml|toml|javascript|sql|rtf)\b|^message\//i;
const UNKNOWN_TYPE = /^(?:application\/octet-stream|\*\/\*|$)/i;
const BASE64_URL = /^data:([^,]{0,256});base64,/i;
const NOT_BASE64 = /[^\w+/=\r\n-]/;

type Edit = (text: string) => string;

export function editFile(file: string | URL | Uint8Array, mediaType: string, edit: Edit): typeof file {
  if (file instanceof URL) return new URL(editFile(file.href, mediaType, edit) as string);
  if (typeof file !== 'string') return editBytes(file, mediaType, edit);
  const [head = '', type = mediaType] = BASE64_URL.exec(file) ?? [];
  const base64 = file.slice(head.length);
  if (NOT_BASE64.test(base64)) return edit(file);
  if (!TEXT_TYPE.test(type) && !UNKNOWN_TYPE.test(type)) return file;
  const bytes = fromBase64(base64);
  if (!bytes) return edit(file);
  const edited = editBytes(bytes, type, edit);
  return edited === bytes ? file : head + toBase64(edited);
}

function editBytes(bytes: Uint8Array, mediaType: string, edit: Edit): Uint8Array {
  const isText = TEXT_TYPE.test(mediaType);
  if (!isText && !UNKNOWN_TYPE.test(mediaType)) return bytes;
  let text: string;
  try {
    text = requireUtf8(bytes, mediaType, 'a file of text');
  } catch (error) {
    if (isText || !(error instanceof Refusal)) throw error;
    return bytes;
  }
  const edited = edit(text);
  return edited === text ? bytes : new TextEncoder().encode(edited);
}

function fromBase64(base64: string): Uint8Array | undefined {
  try {
    const binary = atob(base64.replaceAll('-', '+').replaceAll('_', '/'));
    return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  } catch {
    return undefined;
  }
}

/** In slices, since a call takes only so many arguments. */
function toBase64(bytes: Uint8Array): string {
  let binary = '';
  for (let at = 0; at < bytes.length; at += 8192)
    binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}
