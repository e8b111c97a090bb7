// Everything that the console keeps in a browser, as JSON and back. Each function runs in the page.

export async function readStorage() {
  const result = (request) =>
    new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
  const database = await result(indexedDB.open('acor-console'));
  const store = (name) => database.transaction(name).objectStore(name);
  const files = {};
  for (const key of await result(store('files').getAllKeys())) {
    const kept = await result(store('files').get(key));
    files[key] = await Promise.all(
      kept.map(async (file) => ({ ...file, content: await file.content.text() })),
    );
  }
  return { local: { ...localStorage }, records: await result(store('records').getAll()), files };
}

/** The database is made as 0.1.0 made it. */
export async function writeStorage({ local, records, files }) {
  Object.assign(localStorage, local);
  const opening = indexedDB.open('acor-console', 1);
  opening.onupgradeneeded = () => {
    const log = opening.result.createObjectStore('records', { autoIncrement: true });
    log.createIndex('log', 'log');
    for (const record of records) log.add(record);
    const store = opening.result.createObjectStore('files');
    for (const [key, kept] of Object.entries(files)) {
      store.put(
        kept.map((file) => ({ ...file, content: new Blob([file.content]) })),
        key,
      );
    }
  };
  await new Promise((resolve) => opening.addEventListener('success', resolve));
  opening.result.close();
}
