// The dialog in which an entry or a part of the policy is edited. The draft owns what is saved, and this only what is
// typed, with the value that the typing began from. If that value changes elsewhere, the person chooses between them.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { kept } from '../state/kept.js';
import { useAction, useAnswer } from '../state/requests.js';
import type { Open } from '../state/session.js';
import { Dialog } from './frames.js';

/** A kind of thing that can be edited. `Stored` is undefined for one that does not exist yet. */
export interface Subject<Stored, Form, Problems> {
  /** Names its unsaved form, which is there again when the thing is next opened. */
  idOf(stored: Stored | undefined): string;
  toForm(stored: Stored | undefined): Form;
  problemsOf(form: Form): Problems;
  /** As the draft has it now. */
  currentOf(shown: Stored | undefined): Promise<Stored | undefined>;
  /** Gives it as it was saved. */
  save(shown: Stored | undefined, form: Form): Promise<Stored | undefined>;
  show(stored: Stored): JSX.Element;
}

export interface Editing<Stored, Form, Problems> {
  form: Form;
  shown: Stored | undefined;
  set(change: Partial<Form>): void;
  /** Empty until a save is tried. */
  errors: Partial<Problems>;
}

interface Props<Stored, Form, Problems> {
  open: Open;
  title: string;
  subject: Subject<Stored, Form, Problems>;
  opened: Stored | undefined;
  onOpen(stored: Stored | undefined): void;
  onClose(): void;
  children(editing: Editing<Stored, Form, Problems>): ComponentChildren;
}

export function Editor<Stored, Form, Problems extends object>(
  props: Props<Stored, Form, Problems>,
): JSX.Element {
  const { open, subject, opened, onOpen, onClose } = props;
  const unsavedOf = (stored: Stored | undefined) =>
    kept<{ form: Form; shown?: Stored } | undefined>(`${open.place} form ${subject.idOf(stored)}`, undefined);
  const unsaved = unsavedOf(opened);
  const typed = unsaved.value;
  const shown = typed ? typed.shown : opened;
  // A form that an earlier release kept lacks the newer fields.
  const form = { ...subject.toForm(shown), ...typed?.form };
  const problems = subject.problemsOf(form);
  const [isAsked, setAsked] = useState(false);
  const action = useAction('Saving', [typed]);
  const current = useAnswer(() => subject.currentOf(shown), [open.overview, JSON.stringify(shown)]);
  const isStale =
    !current.isPending && !action.isBusy && JSON.stringify(current.value) !== JSON.stringify(shown);

  const set = (change: Partial<Form>): void => {
    unsaved.value = { form: { ...form, ...unsaved.value?.form, ...change }, shown };
  };
  const work = async (): Promise<void> => {
    setAsked(true);
    if (isStale) throw new Error('Choose first whether to keep what you typed.');
    if (Object.values(problems).some(Boolean))
      throw new Error('Nothing was saved. See what is marked above.');
    const saved = await subject.save(shown, form);
    const later = unsaved.value;
    unsaved.value = undefined;
    if (!later || later === typed) return onClose();
    // More was typed while it was being saved, so the form stays, as one for what was saved.
    unsavedOf(saved).value = { form: later.form, shown: saved };
    onOpen(saved);
  };
  const forget = (then: () => void) => (): void => {
    unsaved.value = undefined;
    then();
  };
  const keepTyped = (): void => {
    unsaved.value = { form, shown: current.value };
  };
  const discard = typed && (
    <button type="button" onClick={forget(onClose)}>
      Discard what I typed
    </button>
  );
  return (
    <Dialog
      title={props.title}
      submit={{ label: 'Save to draft', action, work }}
      buttons={discard}
      onClose={onClose}
    >
      {isStale && (
        <div class="notice warning" role="alert">
          <p>
            This has been {current.value ? 'changed since you began. It is now:' : 'removed since you began.'}
          </p>
          {current.value && subject.show(current.value)}
          <button type="button" onClick={forget(() => (current.value ? onOpen(current.value) : onClose()))}>
            {current.value ? 'Start from that' : 'Leave it removed'}
          </button>
          <button type="button" onClick={keepTyped}>
            Keep what I typed
          </button>
        </div>
      )}
      {props.children({ form, shown, set, errors: isAsked ? problems : {} })}
    </Dialog>
  );
}
