// Draws results. What users give goes into the page only as text nodes and attribute values, never as HTML.

export const byId = (id) => document.getElementById(id);

const number = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 });
const duration = (ms) =>
  ms < 1 ? `${number(ms * 1000)} µs` : ms < 1000 ? `${number(ms)} ms` : `${number(ms / 1000)} s`;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function drawSegment({ text, keyword }) {
  if (keyword === undefined) return text;
  const mark = element('mark', text);
  mark.title = keyword;
  return mark;
}

export function showResult(result) {
  byId('highlights').replaceChildren(...result.segments.map(drawSegment));
  byId('masked').textContent = result.masked;
  byId('cut-note').hidden = !result.isCut;
  byId('found').replaceChildren(
    ...result.found.map(([keyword, count]) =>
      element('li', element('bdi', keyword), ' ', element('b', `×${count}`)),
    ),
  );
  byId('match-count').textContent = result.matchCount.toLocaleString('en');
  byId('keyword-count').textContent = result.keywordCount.toLocaleString('en');
  byId('search-time').textContent = duration(result.searchMs);
  byId('build-time').textContent = duration(result.buildMs);
  byId('memory').textContent = `${number(result.memoryBytes / 1e6)} MB`;
}

export function showError(message) {
  byId('error').textContent = message;
}

/** The style sheet shows this only once it has lasted a moment, so that typing does not flicker. */
export function showBusy(isBusy) {
  byId('results').ariaBusy = String(isBusy);
}

/** `name` is that of a list too long for the box, or of a file. Without one, the box is shown. */
export function showList(name) {
  const hadFocus = [byId('keywords'), byId('remove-list')].includes(document.activeElement);
  byId('list-name').textContent = name ?? '';
  byId('loaded-list').hidden = name === undefined;
  byId('keywords').hidden = name !== undefined;
  if (hadFocus) byId(name === undefined ? 'keywords' : 'remove-list').focus();
}
