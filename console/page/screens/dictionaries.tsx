// Getting to a dictionary: signing in and out, and choosing or creating one.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type Person, totalOf } from '../../shared/model.js';
import { Choice, Switch, TextField } from '../parts/fields.js';
import { Dialog } from '../parts/frames.js';
import { bound, kept } from '../state/kept.js';
import { useAction } from '../state/requests.js';
import { choose, chosenName, create, open, signIn, signOut } from '../state/session.js';

export function SignIn(): JSX.Element {
  const [token, setToken] = useState('');
  const action = useAction('Signing in', [token]);
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    action.run(() => signIn(token.trim()));
  };
  return (
    <form class="card narrow" onSubmit={onSubmit}>
      <h1>Sign in</h1>
      <TextField
        type="password"
        label="Token"
        hint="Ask whoever runs the console for yours. Your drafts are kept."
        value={token}
        error={action.error}
        onChange={setToken}
      />
      <button type="submit" class="main">
        Sign in
      </button>
    </form>
  );
}

export function Account({ name, via, signOutUrl }: Person): JSX.Element {
  const [isAsking, setAsking] = useState(false);
  const action = useAction('Signing out');
  const hasDraft = open.value !== undefined && totalOf(open.value.overview.draft) > 0;
  return (
    <>
      {name && <bdi class="person">{name}</bdi>}
      {(via === 'token' || signOutUrl) && (
        <button type="button" onClick={() => (hasDraft ? setAsking(true) : signOut())}>
          Sign out
        </button>
      )}
      {isAsking && (
        <Dialog
          title="Sign out?"
          submit={{ label: 'Sign out and keep the draft', action, work: async () => signOut() }}
          onClose={() => setAsking(false)}
        >
          <p>
            Your draft stays in this browser, where the next editor who signs in will see it. On a shared
            computer, publish or discard it first.
          </p>
        </Dialog>
      )}
    </>
  );
}

export function DictionaryChooser({ names, person }: { names: string[]; person: Person }): JSX.Element {
  const [isCreating, setCreating] = useState(false);
  const name = chosenName.value;
  const mayCreate =
    person.role === 'publish' && (person.dictionaries?.some((one) => !names.includes(one)) ?? true);
  const choices = [...new Set([...names, ...(name ? [name] : [])])].map((value) => ({ value, label: value }));
  return (
    <>
      {name !== undefined && <Choice label="Dictionary" choices={choices} value={name} onChange={choose} />}
      {mayCreate && (
        <button type="button" onClick={() => setCreating(true)}>
          New dictionary
        </button>
      )}
      {isCreating && <NewDictionary onClose={() => setCreating(false)} />}
    </>
  );
}

function NewDictionary({ onClose }: { onClose(): void }): JSX.Element {
  const name = kept('new name', '');
  const [caseSensitive, setCaseSensitive] = useState(false);
  const action = useAction('Creating it', [name.value]);
  const work = async (): Promise<void> => {
    if (name.value.trim() === '') throw new Error('Enter a name.');
    await create(name.value.trim(), caseSensitive);
    name.value = '';
    onClose();
  };
  return (
    <Dialog title="New dictionary" submit={{ label: 'Create', action, work }} onClose={onClose}>
      <TextField label="Name" hint="Programs open it by this name." {...bound(name)} />
      <Switch
        label="Tell capitals from small letters, in every keyword"
        hint="This cannot be changed later. Without it, you can still ask that of single keywords."
        value={caseSensitive}
        onChange={setCaseSensitive}
      />
    </Dialog>
  );
}
