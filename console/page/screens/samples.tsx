// What the draft would do to real messages.
import type { JSX } from 'preact';
import type { Page, Verdict } from '../../model.js';
import { useAnswer } from '../hooks.js';
import { bound, keepFile, kept, keptFiles } from '../kept.js';
import { FileDrop, TextArea } from '../parts/fields.js';
import { Rest, Result } from '../parts/frames.js';
import { keptOptions, staleBecause } from '../parts/search-options.js';
import type { Open } from '../session.js';
import { count } from '../words.js';

export function Samples({ overview, workspace, place }: Open): JSX.Element {
  const typed = kept(`${place} samples`, '');
  const files = keptFiles<undefined>(`${place} samples`);
  const options = keptOptions(place).value;
  const invalid = staleBecause(options);
  const sources = [{ name: 'The typed messages', content: new Blob([typed.value]) }, ...files.value];
  const impact = useAnswer(
    () => (invalid ? Promise.reject(new Error(invalid)) : workspace.impact(sources, options)),
    [overview, typed.value, files.value, options],
  );
  const addFile = (file: File): Promise<void> => keepFile(files, file, undefined);
  return (
    <section class="card">
      <h2>What it does to your messages</h2>
      <FileDrop label="Choose a file of messages" onFile={addFile}>
        <TextArea
          label="Sample messages"
          hint="One a line. They stay in this browser, and are searched with the options of the Try screen."
          {...bound(typed)}
          onLargePaste={addFile}
        />
      </FileDrop>
      {files.value.map((file) => (
        <p class="row" key={file.id}>
          <bdi>{file.name}</bdi>
          <button
            type="button"
            class="link"
            aria-label={`Put away ${file.name}`}
            onClick={() => bound(files).onChange(files.value.filter((one) => one !== file))}
          >
            Put away
          </button>
        </p>
      ))}
      <Result answer={impact}>
        {({ messages, newlyFlagged, letThrough }) =>
          messages > 0 && (
            <div class="pair">
              <Verdicts title="Newly flagged" verdicts={newlyFlagged} messages={messages} />
              <Verdicts title="Newly let through" verdicts={letThrough} messages={messages} />
            </div>
          )
        }
      </Result>
    </section>
  );
}

function Verdicts({
  title,
  verdicts,
  messages,
}: {
  title: string;
  verdicts: Page<Verdict>;
  messages: number;
}) {
  return (
    <section aria-label={title}>
      <h3 aria-live="polite">
        {title}: {verdicts.total.toLocaleString('en')} of {count(messages, 'message')}
      </h3>
      <ul class="verdicts">
        {verdicts.items.map(({ message, keywords }, i) => (
          <li key={i}>
            <bdi>{message}</bdi>{' '}
            {keywords.map((keyword) => (
              <bdi class="chip" key={keyword}>
                {keyword}
              </bdi>
            ))}
          </li>
        ))}
      </ul>
      <Rest shown={verdicts.items.length} total={verdicts.total} />
    </section>
  );
}
