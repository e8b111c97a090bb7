import { openDictionary, publishedStore } from 'acor-wasm';
import { upstashStore } from 'acor-wasm/upstash';

export const dynamic = 'force-dynamic';
export const fetchCache = 'default-cache';

let opening;

export async function GET() {
  const { FOLDER_URL, UPSTASH_URL, UPSTASH_TOKEN } = process.env;
  const places = [
    { store: upstashStore({ url: UPSTASH_URL, token: UPSTASH_TOKEN }), name: 'banned' },
    { store: publishedStore(FOLDER_URL) },
  ];
  opening ??= Promise.all(
    places.map((place) => openDictionary({ ...place, readOnly: true, subscribe: false })),
  );
  const dictionaries = await opening;
  for (const dictionary of dictionaries) await dictionary.refresh();
  return Response.json(dictionaries.map(({ size }) => size));
}
