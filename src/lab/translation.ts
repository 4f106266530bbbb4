import { nullTranslator, type ITranslator, type TranslationBundle } from '@jupyterlab/translation';

export function loadTranslations(translator: ITranslator | null): TranslationBundle {
  return (translator ?? nullTranslator).load('jupyterlab_withcolumns');
}
