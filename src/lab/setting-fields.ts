/** Validates the text settings. A `pattern` in the schema would show the user a regular expression. */
import type { TranslationBundle } from '@jupyterlab/translation';
import type { IFormRenderer } from '@jupyterlab/ui-components';
import {
  createElement,
  useEffect,
  useState,
  type ChangeEvent,
  type ComponentProps,
  type ReactElement
} from 'react';

import { isHelperLocation, isSparkVersion } from '../core';

/** Returns what is wrong with `value`, or null. */
type Validator = (value: string) => string | null;

type FieldProps = ComponentProps<NonNullable<IFormRenderer['fieldRenderer']>>[0];

export function createValidators(
  trans: TranslationBundle
): Record<'sparkVersion' | 'helper', Validator> {
  return {
    sparkVersion: value =>
      !value || isSparkVersion(value)
        ? null
        : trans.__('A Spark version needs a major and a minor number, such as 3.5 or 4.0.1.'),
    helper: value =>
      !value || isHelperLocation(value)
        ? null
        : trans.__('The helper must be inline, or the path of a module such as column_batch.py.')
  };
}

/** Creates a text field of the settings editor that saves only values that `validate` accepts. */
export function createFieldRenderer(validate: Validator): IFormRenderer {
  function ValidatedField({ formData, idSchema, schema, onChange }: FieldProps): ReactElement {
    const savedText: string = formData ?? '';
    const [text, setText] = useState(savedText);
    useEffect(() => setText(savedText), [savedText]);
    const problem = validate(text);
    const id = idSchema.$id;
    const onInput = ({ target: { value } }: ChangeEvent<HTMLInputElement>): void => {
      setText(value);
      if (!validate(value)) {
        onChange(value);
      }
    };
    return createElement(
      'div',
      { className: 'jp-withcolumns-Field' },
      createElement('label', { htmlFor: id, className: 'jp-FormGroup-fieldLabel' }, schema.title),
      createElement(
        'div',
        { className: 'jp-inputFieldWrapper' },
        createElement('input', {
          id,
          type: 'text',
          className: 'form-control',
          value: text,
          'aria-invalid': !!problem,
          onChange: onInput
        })
      ),
      problem && createElement('div', { role: 'alert' }, problem)
    );
  }
  return { fieldRenderer: props => createElement(ValidatedField, props) };
}
