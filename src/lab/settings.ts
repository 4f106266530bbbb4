import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { Notification } from '@jupyterlab/apputils';
import { ISettingRegistry } from '@jupyterlab/settingregistry';
import { ITranslator, type TranslationBundle } from '@jupyterlab/translation';
import { IFormRendererRegistry } from '@jupyterlab/ui-components';
import { Token } from '@lumino/coreutils';
import { Signal, type ISignal } from '@lumino/signaling';

import schema from '../../schema/plugin.json';
import { createFieldRenderer, createValidators } from './setting-fields';
import { loadTranslations } from './translation';

/** JupyterLab finds schema/plugin.json by this id. */
const PLUGIN_ID = 'jupyterlab-withcolumns:plugin';

/** The properties of schema/plugin.json. */
export interface ISettingValues {
  readonly showBadges: boolean;
  readonly shortestSeconds: number;
  readonly slowSeconds: number;
  /** Empty unless the user has set one. */
  readonly sparkVersion: string;
  /** `inline`, the path of a module, or empty. */
  readonly helper: string;
  readonly kernelProbe: boolean;
  /** A rule is on unless it is `false` here. */
  readonly rules: Readonly<Record<string, boolean | undefined>>;
}

export interface ISettings {
  readonly values: ISettingValues;
  readonly changed: ISignal<ISettings, void>;
}

export const ISettings = new Token<ISettings>(
  'jupyterlab-withcolumns:ISettings',
  'The current settings of the withColumns extension.'
);

export const settingsPlugin: JupyterFrontEndPlugin<ISettings> = {
  id: PLUGIN_ID,
  description: 'Keeps the settings of the withColumns extension current.',
  requires: [ISettingRegistry],
  optional: [IFormRendererRegistry, ITranslator],
  provides: ISettings,
  activate: async (
    { serviceManager },
    registry: ISettingRegistry,
    renderers: IFormRendererRegistry | null,
    translator: ITranslator | null
  ) => {
    const trans = loadTranslations(translator);
    const settings = new Settings(trans);
    for (const [name, validate] of Object.entries(createValidators(trans))) {
      renderers?.addRenderer(`${PLUGIN_ID}.${name}`, createFieldRenderer(validate));
    }
    try {
      const source = await registry.load(PLUGIN_ID);
      settings.bind(source);
      synchronizeTabs(registry, source, serviceManager.serverSettings.baseUrl);
    } catch (error) {
      // Invalid user settings must not disable the extension.
      console.warn(`The settings of ${PLUGIN_ID} are invalid, so the defaults apply.`, error);
    }
    return settings;
  }
};

/** Reloads the settings when another tab saves them. Notebook 7 edits them in a tab of their own. */
function synchronizeTabs(
  registry: ISettingRegistry,
  source: ISettingRegistry.ISettings,
  baseUrl: string
): void {
  const channel = new BroadcastChannel(`withcolumns:settings:${baseUrl}`);
  let isReloading = false;
  source.changed.connect(() => isReloading || channel.postMessage(source.raw));
  channel.onmessage = async ({ data }: MessageEvent<string>) => {
    if (data !== source.raw) {
      isReloading = true;
      await registry.reload(PLUGIN_ID).finally(() => (isReloading = false));
    }
  };
}

class Settings implements ISettings {
  readonly changed: Signal<ISettings, void> = new Signal(this);

  values = Object.fromEntries(
    Object.entries(schema.properties).map(([name, property]) => [name, property.default])
  ) as unknown as ISettingValues;

  private readonly notificationIds: string[] = [];

  constructor(private readonly trans: TranslationBundle) {}

  bind(source: ISettingRegistry.ISettings): void {
    const updateValues = (): void => {
      // The registry has validated the types against the schema.
      const values = { ...source.composite };
      this.notificationIds.splice(0).forEach(id => Notification.dismiss(id));
      for (const [name, validate] of Object.entries(createValidators(this.trans))) {
        const problem = validate(values[name] as string);
        if (problem) {
          const message = this.trans.__('withColumns ignores "%1". %2', values[name], problem);
          this.notificationIds.push(Notification.warning(message, { autoClose: false }));
          values[name] = '';
        }
      }
      this.values = values as unknown as ISettingValues;
      this.changed.emit();
    };
    source.changed.connect(updateValues);
    updateValues();
  }
}
