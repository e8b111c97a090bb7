// Form controls, each with its label, its hint and its error tied to it.
import type { ComponentChildren, JSX } from 'preact';
import { useId, useRef, useState } from 'preact/hooks';

interface Labelled {
  label: string;
  hint?: string;
  error?: string;
}

interface Bound<Value> extends Labelled {
  value: Value;
  onChange(value: Value): void;
}

type Ties = { id: string; 'aria-describedby': string; 'aria-invalid': boolean };

/** A text area with more than this stalls the page, so a larger paste is taken as a file. */
const LARGE_PASTE = 20_000;

export function Problem({ children }: { children: ComponentChildren }): JSX.Element | null {
  return children ? (
    <p class="problem" role="alert">
      {children}
    </p>
  ) : null;
}

function Field({
  label,
  hint,
  error,
  control,
}: Labelled & { control(ties: Ties): JSX.Element }): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {control({ id, 'aria-describedby': `${id}-notes`, 'aria-invalid': error !== undefined })}
      <div id={`${id}-notes`}>
        <Problem>{error}</Problem>
        {hint && <p class="hint">{hint}</p>}
      </div>
    </div>
  );
}

export function TextField(
  props: Bound<string> & {
    type?: 'search' | 'password' | 'datetime-local';
    maxLength?: number;
    suggestions?: string[];
    isCode?: boolean;
  },
): JSX.Element {
  const { value, onChange, type = 'text', maxLength, suggestions, isCode } = props;
  return (
    <Field
      {...props}
      control={(ties) => (
        <>
          <input
            {...ties}
            {...{ type: type as 'text', value, maxLength }}
            {...(suggestions && { list: `${ties.id}-list` })}
            {...(isCode ? { class: 'code', dir: 'ltr', spellcheck: false } : { dir: 'auto' })}
            autocomplete="off"
            autocapitalize="off"
            onInput={(event) => onChange(event.currentTarget.value)}
          />
          {suggestions && (
            <datalist id={`${ties.id}-list`}>
              {suggestions.map((one) => (
                <option key={one} value={one} />
              ))}
            </datalist>
          )}
        </>
      )}
    />
  );
}

export function TextArea(
  props: Bound<string> & { rows?: number; onLargePaste?(file: File): void },
): JSX.Element {
  const { value, onChange, rows = 4, onLargePaste } = props;
  const onPaste = (event: ClipboardEvent): void => {
    const text = event.clipboardData?.getData('text/plain') ?? '';
    if (!onLargePaste || text.length < LARGE_PASTE) return;
    event.preventDefault();
    onLargePaste(new File([text], 'Pasted text'));
  };
  return (
    <Field
      {...props}
      control={(ties) => (
        <textarea
          {...ties}
          {...{ value, rows, onPaste }}
          dir="auto"
          spellcheck={false}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    />
  );
}

export function Choice<Value>(
  props: Bound<Value> & { choices: { value: Value; label: string }[] },
): JSX.Element {
  const { value, onChange, choices } = props;
  return (
    <Field
      {...props}
      control={(ties) => (
        <select {...ties} onChange={(event) => onChange(choices[event.currentTarget.selectedIndex].value)}>
          {choices.map((choice, i) => (
            <option key={i} selected={choice.value === value}>
              {choice.label}
            </option>
          ))}
        </select>
      )}
    />
  );
}

export function Switch({ label, hint, value, onChange }: Bound<boolean>): JSX.Element {
  const id = useId();
  return (
    <div class="switch">
      <input
        type="checkbox"
        id={id}
        aria-describedby={`${id}-hint`}
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <label for={id}>{label}</label>
      <p class="hint" id={`${id}-hint`}>
        {hint}
      </p>
    </div>
  );
}

/** A button that looks like a link. `subject` tells it from the like buttons of other rows. */
export function RowButton(props: {
  label: string;
  subject: string;
  isPressed?: boolean;
  onClick(): void;
}): JSX.Element {
  const { label, subject, isPressed, onClick } = props;
  return (
    <button
      type="button"
      class="link"
      aria-label={`${label} ${subject}`}
      aria-pressed={isPressed}
      onClick={onClick}
    >
      {label}
    </button>
  );
}

interface FileDropProps {
  label: string;
  onFile(file: File): Promise<void>;
  children: ComponentChildren;
}

/** Takes files that are dropped anywhere on its children, or chosen with its button. */
export function FileDrop({ label, onFile, children }: FileDropProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [error, setError] = useState<string>();
  const take = async (files: File[]): Promise<void> => {
    setError(undefined);
    for (const file of files) await onFile(file).catch(() => setError(`“${file.name}” cannot be read.`));
  };
  const onDrop = (event: DragEvent): void => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  };
  const onChosen = ({ currentTarget: chooser }: { currentTarget: HTMLInputElement }): void => {
    take([...(chooser.files ?? [])]);
    chooser.value = '';
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the button inside does the same by keyboard
    <div class="drop" onDragOver={(event) => event.preventDefault()} onDrop={onDrop}>
      {children}
      <p class="row">
        <button type="button" onClick={() => input.current?.click()}>
          {label}
        </button>
        <span class="hint">or drop one here</span>
      </p>
      <input ref={input} type="file" multiple hidden onChange={onChosen} />
      <Problem>{error}</Problem>
    </div>
  );
}
