// Marks keywords with one downloaded snapshot file, and has a Web Worker mask them.
import { loadMatcher } from 'acor-wasm';

const [input, marked, masked, problem] = ['text', 'marked', 'masked', 'problem'].map((id) =>
  document.getElementById(id),
);

const worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
worker.addEventListener('message', ({ data }) => {
  masked.textContent = data.text ?? '';
  problem.textContent = data.error ?? '';
});

function toNode({ text, keyword }) {
  return keyword === undefined ? text : Object.assign(document.createElement('mark'), { textContent: text });
}

try {
  const matcher = await loadMatcher(fetch('words.acor'));
  input.addEventListener('input', () => {
    marked.replaceChildren(...matcher.segment(input.value).map(toNode));
    worker.postMessage(input.value);
  });
  input.disabled = false;
} catch (error) {
  problem.textContent = `The word list did not load: ${error.message}`;
}
