// The page's entry: the frame that is around every screen.
import { signal } from '@preact/signals';
import { type JSX, render } from 'preact';
import { isUnkept } from './kept.js';
import { Problem } from './parts/fields.js';
import { Working } from './parts/frames.js';
import { DictionaryChooser, SignIn } from './screens/dictionaries.js';
import { DraftScreen } from './screens/draft.js';
import { EntriesScreen } from './screens/entries.js';
import { HistoryScreen } from './screens/history.js';
import { ImportScreen } from './screens/import.js';
import { TakeAwayScreen } from './screens/take-away.js';
import { TryScreen } from './screens/try.js';
import {
  catalog,
  chosenName,
  home,
  isSignedOut,
  type Open,
  open,
  progress,
  start,
  trouble,
} from './session.js';

const SCREENS = [
  { hash: '#entries', title: 'Entries', Screen: EntriesScreen },
  { hash: '#import', title: 'Import', Screen: ImportScreen, isForEditors: true },
  { hash: '#try', title: 'Try', Screen: TryScreen },
  { hash: '#draft', title: 'Draft', Screen: DraftScreen, isForEditors: true },
  { hash: '#history', title: 'History', Screen: HistoryScreen },
  { hash: '#take-away', title: 'Take it away', Screen: TakeAwayScreen },
];
const NOTES = {
  store: undefined,
  sample: 'This is a sample in memory. What you publish is not kept when the console stops.',
  browser: 'Your work is kept in this browser, and nothing leaves it.',
};

const hash = signal(location.hash);

function Dictionary(props: Open): JSX.Element {
  const screens = SCREENS.filter(({ isForEditors }) => !(isForEditors && props.isReadOnly));
  const shown = screens.find((screen) => screen.hash === hash.value) ?? screens[0];
  const { added, removed, changed } = props.overview.draft;
  const edits = added + removed + changed;
  return (
    <>
      <nav class="screens" aria-label="Screens">
        {screens.map((screen) => (
          <a key={screen.hash} href={screen.hash} aria-current={screen === shown ? 'page' : undefined}>
            {screen.title}
            {screen.Screen === DraftScreen && edits > 0 && (
              <span class="badge"> {edits.toLocaleString('en')}</span>
            )}
          </a>
        ))}
      </nav>
      <h1 class="unseen">{shown.title}</h1>
      <shown.Screen {...props} />
    </>
  );
}

function Content(): JSX.Element {
  if (isSignedOut.value) return <SignIn />;
  const note = home.value && NOTES[home.value.kind];
  const isEmpty = catalog.value && chosenName.value === undefined;
  return (
    <>
      {note && <p class="notice">{note}</p>}
      {catalog.value?.isReadOnly && <p class="notice">This console is read-only.</p>}
      <Problem>
        {trouble.value &&
          `${trouble.value}${open.value ? ' What you see may be out of date. Your draft is safe.' : ''}`}
      </Problem>
      <Problem>
        {isUnkept.value && 'This browser has no room to keep what you type, so a reload would lose it.'}
      </Problem>
      {isEmpty && <h1>There is no dictionary here yet</h1>}
      {open.value && <Dictionary key={open.value.place} {...open.value} />}
      <div class="floating">
        {(progress.value || !(open.value || isEmpty || trouble.value)) && <Working />}
      </div>
    </>
  );
}

function App(): JSX.Element {
  return (
    <>
      <header>
        <p class="brand">acor console</p>
        {catalog.value && !isSignedOut.value && <DictionaryChooser {...catalog.value} />}
      </header>
      <main>
        <Content />
      </main>
    </>
  );
}

addEventListener('hashchange', () => {
  if (location.hash.startsWith('#token=')) start();
  hash.value = location.hash;
});
// A file that misses its target would otherwise be opened in place of the page.
for (const type of ['dragover', 'drop'] as const) {
  addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
}
start();
render(<App />, document.body);
