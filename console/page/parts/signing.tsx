// What every change of the live list asks first: who, why, and whether a large shrink is meant.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Signature } from '../../shared/model.js';
import { countEntries } from '../../shared/words.js';
import { bound, kept } from '../state/kept.js';
import { person } from '../state/session.js';
import { Problem, Switch, TextField } from './fields.js';

/** A change that removes this share of a list is questioned, unless it is a few keywords that leave some. */
const LARGE_SHRINK = 0.2;
const FEW_KEYWORDS = 5;
/** In UTF-16 units, so that any text fits the history's limits in bytes. */
const AUTHOR_LENGTH = 85;
const MESSAGE_LENGTH = 680;

interface Signing {
  fields: JSX.Element;
  /** Runs `write` if every field is filled in, and else shows what is missing. */
  sign(write: (signature: Signature) => Promise<void>): Promise<void>;
}

export function useSigning(place: string, removed: number, size: number): Signing {
  const [author, message] = [kept('author', ''), kept(`${place} message`, '')];
  const [isAsked, setAsked] = useState(false);
  const [confirmedRemovals, confirm] = useState(0);
  const isLargeShrink =
    removed > 0 && removed >= size * LARGE_SHRINK && (removed >= FEW_KEYWORDS || removed === size);
  const verified = person.value?.name;
  const signature = { author: verified ?? author.value.trim(), message: message.value.trim() };
  const missing = {
    author: signature.author ? undefined : 'Enter your name, for the history.',
    message: signature.message ? undefined : 'Say why, for the history.',
    shrink:
      isLargeShrink && confirmedRemovals < removed ? 'Confirm that you mean to remove them.' : undefined,
  };
  const errors: Partial<typeof missing> = isAsked ? missing : {};
  const fields = (
    <>
      {isLargeShrink && (
        <div class="notice warning">
          <p>
            This removes {removed.toLocaleString('en')} of {countEntries(size)}. Text that they catch will be
            let through.
          </p>
          <Switch
            label="I mean to remove them"
            value={!missing.shrink}
            onChange={(isOn) => confirm(isOn ? removed : 0)}
          />
          <Problem>{errors.shrink}</Problem>
        </div>
      )}
      <div class={verified ? undefined : 'pair'}>
        {!verified && (
          <TextField label="Your name" maxLength={AUTHOR_LENGTH} {...bound(author)} error={errors.author} />
        )}
        <TextField
          label="Message"
          hint={verified && `The history will name you as ${verified}.`}
          maxLength={MESSAGE_LENGTH}
          {...bound(message)}
          error={errors.message}
        />
      </div>
    </>
  );
  const sign: Signing['sign'] = async (write) => {
    const isIncomplete = Object.values(missing).some(Boolean);
    setAsked(isIncomplete);
    if (isIncomplete) return;
    await write(signature);
    if (message.value.trim() === signature.message) message.value = '';
    confirm(0);
  };
  return { fields, sign };
}
