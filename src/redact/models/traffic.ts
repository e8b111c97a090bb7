// What to do to the text that goes to a model and to the text that comes back.
import { type Editor, guarded } from '../editor.js';

export interface Direction {
  text: Editor;
  /** For reasoning that may be signed. In a request, reasoning that is signed is not edited at all. */
  reasoning: Editor;
}

export interface Traffic {
  request: Direction;
  reply: Direction;
  /** Finds what to edit in a reply, and has no effects. */
  finder: Editor;
  /** For errors, which get logged, so no name is restored in them. */
  error: Editor;
}

export function redactingTraffic(editor: Editor): Traffic {
  const direction = { text: editor, reasoning: editor };
  return { request: direction, reply: direction, finder: editor, error: editor };
}

export function guardedTraffic(traffic: Traffic, guard: Editor): Traffic {
  const guarding = ({ text, reasoning }: Direction) => ({
    text: guarded(text, guard),
    reasoning: guarded(reasoning, guard),
  });
  return { ...traffic, request: guarding(traffic.request), reply: guarding(traffic.reply) };
}
