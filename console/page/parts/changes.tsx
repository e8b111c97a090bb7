// Changes of entries and of the policy, side by side.
import type { ComponentChildren, JSX } from 'preact';
import { nameOf } from '../../shared/entries.js';
import { type Change, type Difference, type Item, totalOf } from '../../shared/model.js';
import { SETTING_LABELS } from '../../shared/words.js';
import { Entries, StateChip } from './entries.js';
import { Paged, Table } from './frames.js';
import { PolicyParts, SettingValue, settingOf, titleOf } from './policy.js';

type Headings = [before: string, after: string];

const isEmpty = ({ entries, part }: Item): boolean => entries.length === 0 && !part;

export function subjectOf({ before, after, key }: Change): string {
  const [part, entry] = [after.part ?? before.part, after.entries[0] ?? before.entries[0]];
  return part ? titleOf(part) : entry.pattern === undefined ? key : nameOf(entry);
}

/** A setting that is absent has its default, which is shown. */
function Side({ item, other }: { item: Item; other: Item }): JSX.Element {
  if (item.part) return <PolicyParts policy={item.part} />;
  const setting = other.part && settingOf(other.part);
  if (setting) {
    return (
      <>
        <span class="keyword">{SETTING_LABELS[setting]}</span>{' '}
        <SettingValue setting={setting} policy={undefined} />
      </>
    );
  }
  if (isEmpty(item)) return <span class="hint">{other.part ? 'No such rule' : 'Not in the list'}</span>;
  return <Entries entries={item.entries} />;
}

interface ChangesProps {
  changes: Change[];
  headings: Headings;
  buttonsOf?(change: Change): ComponentChildren;
}

export function Changes({ changes, headings, buttonsOf }: ChangesProps): JSX.Element | null {
  return changes.length === 0 ? null : (
    <Table class="changes" headings={['Change', ...headings, ...(buttonsOf ? ['Actions'] : [])]}>
      {changes.map((change) => {
        const { key, before, after, isConflict, isAbridged } = change;
        const isSetting = settingOf(before.part ?? after.part ?? {}) !== undefined;
        const state = isSetting
          ? 'changed'
          : isEmpty(before)
            ? 'added'
            : isEmpty(after)
              ? 'removed'
              : 'changed';
        return (
          <tr key={key}>
            <td>
              <StateChip state={isConflict ? 'conflict' : state} />
              {isAbridged && <span class="hint"> Too long to keep whole</span>}
            </td>
            <td data-heading={headings[0]}>
              <Side item={before} other={after} />
            </td>
            <td data-heading={headings[1]}>
              <Side item={after} other={before} />
            </td>
            {buttonsOf && <td class="buttons">{buttonsOf(change)}</td>}
          </tr>
        );
      })}
    </Table>
  );
}

export function PagedChanges({
  of,
  difference,
  headings,
}: {
  of: string;
  difference: Difference;
  headings: Headings;
}): JSX.Element {
  return (
    <Paged of={of} all={difference.changes} total={totalOf(difference)}>
      {(changes) => <Changes changes={changes} headings={headings} />}
    </Paged>
  );
}
