import { html as markup, parse, serialize, defaultTreeAdapter as tree } from 'parse5';

/** A link inside one of these is not allowed, is not wanted, or would be shown as its source. */
const SKIPPED = new Set(
  `a button code head iframe kbd math noembed noframes noscript option plaintext pre samp script select style svg
  textarea title xmp`.split(/\s+/),
);

/** `glossary` is a searcher whose entries have `data.url`. */
export function linkTerms(glossary, html) {
  const document = parse(html);
  const linked = new Set();

  function linkText(text, parent) {
    let copied = 0;
    const matches = glossary.findMatches(text, { kind: 'leftmost-longest', wholeWord: 'auto' });
    for (const { start, end, data } of matches) {
      if (linked.has(data.url)) continue;
      linked.add(data.url);
      const link = tree.createElement('a', markup.NS.HTML, [{ name: 'href', value: data.url }]);
      tree.insertText(link, text.slice(start, end));
      tree.insertText(parent, text.slice(copied, start));
      tree.appendChild(parent, link);
      copied = end;
    }
    tree.insertText(parent, text.slice(copied));
  }

  function visit(parent) {
    for (const node of parent.childNodes.splice(0)) {
      if (tree.isTextNode(node)) linkText(node.value, parent);
      else tree.appendChild(parent, node);
      if (tree.isElementNode(node) && !SKIPPED.has(node.tagName)) visit(node);
    }
  }

  visit(document);
  return serialize(document);
}
