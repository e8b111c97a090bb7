// The contenders, each as an async function from a text to its spans: `{ start, end, type }`.
import { lintSource } from '@secretlint/core';
import { creator } from '@secretlint/secretlint-rule-preset-recommend';
import { OpenRedaction } from 'openredaction';
import { personalData, secrets } from '../../dist/detectors.js';
import { createMatcher } from '../../dist/index.js';
import { redactValue } from '../../dist/redact.js';

export const detectors = await createMatcher([...personalData, ...secrets]);
const openRedaction = new OpenRedaction();
const config = { rules: [{ id: '@secretlint/secretlint-rule-preset-recommend', rule: creator }] };

export const CONTENDERS = {
  'acor-wasm': (text) =>
    detectors.findMatches(text).map(({ start, end, data }) => ({ start, end, type: data.type })),
  async openredaction(text) {
    const { detections } = await openRedaction.detect(text);
    return detections.map(({ position: [start, end], type }) => ({ start, end, type }));
  },
  async secretlint(content) {
    const source = { content, filePath: 'text.txt', ext: '.txt', contentType: 'text' };
    const { messages } = await lintSource({ source, options: { config, noPhysicFilePath: true } });
    return messages.map(({ range: [start, end], messageId }) => ({ start, end, type: messageId }));
  },
};

/** With redaction's default folds. */
export const redact = (text) => redactValue(detectors, text);
