// Getting to a dictionary: signing in, and choosing or creating one.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Catalog } from '../../model.js';
import { useAction } from '../hooks.js';
import { bound, kept } from '../kept.js';
import { Choice, Switch, TextField } from '../parts/fields.js';
import { Dialog } from '../parts/frames.js';
import { choose, chosenName, create, signIn } from '../session.js';

export function SignIn(): JSX.Element {
  const [token, setToken] = useState('');
  const action = useAction();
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
        hint="Whoever started the console has it. Your drafts are kept."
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

export function DictionaryChooser({ names, isReadOnly }: Catalog): JSX.Element {
  const [isCreating, setCreating] = useState(false);
  const name = chosenName.value;
  const choices = [...new Set([...names, ...(name ? [name] : [])])].map((value) => ({ value, label: value }));
  return (
    <div class="toolbar">
      {name !== undefined && <Choice label="Dictionary" choices={choices} value={name} onChange={choose} />}
      {!isReadOnly && (
        <button type="button" onClick={() => setCreating(true)}>
          New dictionary
        </button>
      )}
      {isCreating && <NewDictionary onClose={() => setCreating(false)} />}
    </div>
  );
}

function NewDictionary({ onClose }: { onClose(): void }): JSX.Element {
  const name = kept('new name', '');
  const [caseSensitive, setCaseSensitive] = useState(false);
  const action = useAction();
  const work = async (): Promise<void> => {
    // A URL cannot carry a name that is only dots.
    if (/^\.{0,2}$/.test(name.value.trim())) throw new Error('Enter a name.');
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
