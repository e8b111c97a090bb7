import type { JSX } from 'preact';
import type { Commit } from '../../../shared/model.js';
import { timeOf } from '../../../shared/words.js';

export function CommitTitle({ sequence, message }: Commit): JSX.Element {
  return (
    <>
      Version {sequence}
      {message && ': '}
      <bdi>{message}</bdi>
    </>
  );
}

export function Byline({ author, time }: Commit): JSX.Element {
  return (
    <>
      <bdi>{author ?? 'No name given'}</bdi>
      {time && <time dateTime={time}>, {timeOf(time)}</time>}
    </>
  );
}
