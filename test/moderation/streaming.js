/** What comes out of a transform stream when `chunks` go in. */
export async function pipe(chunks, transform) {
  let text = '';
  for await (const piece of ReadableStream.from(chunks).pipeThrough(transform)) text += piece;
  return text;
}

/** Drives a stream by hand: `write(chunk)` and `end()` each give what has come out since the last call. */
export function drive(transform) {
  const writer = transform.writable.getWriter();
  const pieces = [];
  const drained = transform.readable.pipeTo(
    new WritableStream({ write: (piece) => void pieces.push(piece) }),
  );
  // A stream moves by promises alone, so all that it can do is done before the event loop turns.
  const settle = (step) => step.then(() => new Promise(setImmediate)).then(() => pieces.splice(0).join(''));
  return {
    write: (chunk) => settle(writer.write(chunk)),
    end: () => settle(writer.close().then(() => drained)),
  };
}
