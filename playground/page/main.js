// Sends the page's state to the worker whenever it changes. One request is out at a time, and the newest wins.
import { byId, showBusy, showError, showList, showResult } from './view.js';

/** A text box that holds more than this makes every keystroke slow. */
const MAX_BOX_UNITS = 50_000;
const RANDOM_KEYWORDS = 500_000;

const form = byId('playground');
const worker = new Worker('worker.js', { type: 'module' });

let listCount = 0;
/** `{ id, text }` for the box; with a `name`, a `file` or a long `text` that stands in for the box. */
let list = { id: listCount, text: byId('keywords').value };
/** The last list that could be read, to go back to when a file cannot. */
let soundList = list;
let sentList;
let isStale = false;
/** Why the last file was refused. It stays in view until the user's next change. */
let refusal = '';

function send() {
  isStale = sentList !== undefined;
  if (isStale) return;
  sentList = list;
  showBusy(true);
  const values = new FormData(form);
  const wholeWord = values.get('wholeWord');
  worker.postMessage({
    list,
    caseSensitive: byId('case-sensitive').checked,
    preset: values.get('preset'),
    foldNames: values.getAll('fold'),
    allowed: byId('allowed').value,
    wholeWord: wholeWord === 'both' || wholeWord || false,
    mask: byId('mask').value || '*',
    text: byId('text').value,
  });
}

function change() {
  refusal = '';
  send();
}

function useList(chosen) {
  list = { id: ++listCount, ...chosen };
  showList(list.name);
  change();
}

const useBox = () => useList({ text: byId('keywords').value });

worker.onmessage = ({ data: { result, error } }) => {
  if (result) {
    soundList = sentList;
    showResult(result);
    // A snapshot file has its case policy built in.
    const box = byId('case-sensitive');
    box.disabled = result.fixedCaseSensitive !== undefined;
    box.checked = result.fixedCaseSensitive ?? box.checked;
  } else if (list === sentList && list !== soundList && list.name !== undefined) {
    refusal = error;
    list = soundList.name === undefined ? { id: ++listCount, text: byId('keywords').value } : soundList;
    showList(list.name);
    isStale = true;
  }
  showError(error ?? refusal);
  sentList = undefined;
  if (isStale) send();
  else showBusy(false);
};
worker.onerror = () => {
  showBusy(false);
  showError('The worker did not start. Open this page through "npm run playground".');
};

form.addEventListener('submit', (event) => event.preventDefault());
form.addEventListener('input', ({ target }) => {
  // A mask is one character, so a new one takes the place of the old.
  if (target === byId('mask')) target.value = [...target.value].at(-1) ?? '';
  if (target === byId('keywords')) useBox();
  else if (target !== byId('file')) change();
});
byId('keywords').addEventListener('paste', (event) => {
  const text = event.clipboardData.getData('text/plain');
  const [file] = event.clipboardData.files;
  if (text.length > MAX_BOX_UNITS) useList({ name: 'Pasted list', text });
  else if (file && text === '') useList({ name: file.name, file });
  else return;
  event.preventDefault();
});
byId('remove-list').addEventListener('click', useBox);
byId('add-random').addEventListener('click', () =>
  useList({
    name: `Your list and ${RANDOM_KEYWORDS.toLocaleString('en')} random words`,
    text: byId('keywords').value,
    randomCount: RANDOM_KEYWORDS,
  }),
);
byId('open-file').addEventListener('click', () => byId('file').click());
byId('file').addEventListener('change', ({ target }) => {
  const [file] = target.files;
  if (file) useList({ name: file.name, file });
  // So that choosing the same file again, after editing it, is a change.
  target.value = '';
});

for (const type of ['dragover', 'dragleave', 'drop']) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.toggle('dropping', type === 'dragover');
    const { files } = event.dataTransfer;
    if (type !== 'drop') return;
    if (files.length === 1) useList({ name: files[0].name, file: files[0] });
    else showError('Drop one file at a time.');
  });
}

send();
