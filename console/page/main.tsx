// The page's entry: the frame that is around every screen.
import { signal } from '@preact/signals';
import { type JSX, render } from 'preact';
import { totalOf } from '../shared/model.js';
import { Problem } from './parts/fields.js';
import { Working } from './parts/frames.js';
import { Account, DictionaryChooser, SignIn } from './screens/dictionaries.js';
import { DraftScreen } from './screens/draft/draft.js';
import { EntriesScreen } from './screens/entries/entries.js';
import { HistoryScreen } from './screens/history/history.js';
import { HitsScreen } from './screens/hits.js';
import { ImportScreen } from './screens/import/import.js';
import { PolicyScreen } from './screens/policy/policy.js';
import { TakeAwayScreen } from './screens/take-away.js';
import { TryScreen } from './screens/try.js';
import { isUnkept } from './state/kept.js';
import { dismissStrayFailure, strayFailure } from './state/requests.js';
import {
  chosenName,
  home,
  isSignedOut,
  names,
  type Open,
  open,
  person,
  progress,
  start,
  trouble,
} from './state/session.js';
import { isOpenElsewhere } from './state/tabs.js';

const SCREENS = [
  { hash: '#entries', title: 'Entries', Screen: EntriesScreen },
  { hash: '#policy', title: 'Policy', Screen: PolicyScreen },
  { hash: '#import', title: 'Import', Screen: ImportScreen, isForEditors: true },
  { hash: '#try', title: 'Try', Screen: TryScreen },
  { hash: '#draft', title: 'Draft', Screen: DraftScreen, isForEditors: true },
  { hash: '#hits', title: 'Hits', Screen: HitsScreen },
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
  const edits = totalOf(props.overview.draft);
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

function Notices(): JSX.Element {
  const note = home.value && NOTES[home.value.kind];
  const { overview, isReadOnly, place } = open.value ?? {};
  const stray = strayFailure();
  const effect = overview
    ? `What you see may be out of date.${isReadOnly ? '' : ' Your draft is safe.'} `
    : '';
  return (
    <>
      {note && <p class="notice">{note}</p>}
      {person.value?.role === 'view' && (
        <p class="notice">You can look and try here, but not change anything.</p>
      )}
      {place && !isReadOnly && isOpenElsewhere(place) && (
        <p class="notice">This dictionary is open in another tab too. Both edit the same draft.</p>
      )}
      <Problem>{trouble.value && `${trouble.value} ${effect}The page keeps trying.`}</Problem>
      {stray && (
        <Problem>
          {stray}{' '}
          <button type="button" onClick={dismissStrayFailure}>
            Dismiss
          </button>
        </Problem>
      )}
      <Problem>
        {isUnkept.value && 'This browser has no room to keep what you type, so a reload would lose it.'}
      </Problem>
    </>
  );
}

function Content(): JSX.Element {
  if (isSignedOut.value) return <SignIn />;
  const isEmpty = names.value && chosenName.value === undefined;
  return (
    <>
      <Notices />
      {isEmpty && <h1>There is no dictionary here yet</h1>}
      {isEmpty && person.value?.role === 'publish' && (
        <p>Begin with “New dictionary”. A dictionary is one list, with its policy.</p>
      )}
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
        {person.value && !isSignedOut.value && (
          <div class="toolbar">
            {names.value && <DictionaryChooser names={names.value} person={person.value} />}
            <Account {...person.value} />
          </div>
        )}
      </header>
      <main>
        <Content />
      </main>
    </>
  );
}

/** A button's work may move another button under the pointer, so the second click of a double click presses none. */
function ignoreSecondClick(event: MouseEvent): void {
  const button = (event.target as Element).closest('button');
  if (event.detail < 2 || !button || button.closest('nav')) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener('click', ignoreSecondClick, { capture: true });
addEventListener('hashchange', () => {
  hash.value = location.hash;
});
// A file that misses its target would otherwise be opened in place of the page.
for (const type of ['dragover', 'drop'] as const) {
  addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
}
start();
render(<App />, document.body);
