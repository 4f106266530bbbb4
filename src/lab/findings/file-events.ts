import type { Contents } from '@jupyterlab/services';
import { Signal, type ISignal } from '@lumino/signaling';

/**
 * Returns a signal with the names of files that are saved, renamed or deleted in any tab of this
 * server. Notebook 7 opens each document in a tab of its own.
 */
export function watchFileNames(contents: Contents.IManager): ISignal<unknown, readonly string[]> {
  const changed = new Signal<unknown, readonly string[]>({});
  const channel = new BroadcastChannel(`withcolumns:files:${contents.serverSettings.baseUrl}`);
  channel.onmessage = ({ data }: MessageEvent<string[]>) => changed.emit(data);
  contents.fileChanged.connect((_, { oldValue, newValue }) => {
    const names = [oldValue, newValue].map(file => file?.path?.split(/[/:]/).at(-1) ?? '');
    changed.emit(names);
    channel.postMessage(names);
  });
  return changed;
}
