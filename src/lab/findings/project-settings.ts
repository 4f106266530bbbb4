import type { Contents } from '@jupyterlab/services';

import {
  findConfiguration,
  listDisabledRules,
  matchesPatterns,
  ALL_RULE_IDS,
  findLineLength,
  findSparkPin,
  type IOptions,
  type IProjectDirectory
} from '../../core';

export type ProjectSettings = Pick<
  IOptions,
  'pinnedSparkVersion' | 'lineLength' | 'sparkVersion' | 'helper' | 'disabledRules'
>;

/** Returns each setting from the nearest directory above `path` that has it. Skips an invalid one. */
export async function findProjectSettings(
  contents: Pick<Contents.IManager, 'get'>,
  path: string
): Promise<ProjectSettings> {
  const findNearest = async <Setting>(
    readSetting: (directory: IProjectDirectory) => Promise<Setting | undefined>
  ): Promise<Setting | undefined> => {
    try {
      for (const directory of listAncestors(path)) {
        if (!listings.has(directory)) {
          listings.set(directory, readDirectory(contents, directory));
        }
        const setting = await readSetting(await listings.get(directory)!);
        if (setting !== undefined) {
          return setting;
        }
      }
    } catch (error) {
      console.warn('withcolumns: a setting of the project is ignored.', error);
    }
    return undefined;
  };
  const listings = new Map<string, Promise<IProjectDirectory>>();
  const [configured, pinnedSparkVersion, lineLength] = await Promise.all([
    findNearest(directory => readConfiguredSettings(directory, path)),
    findNearest(findSparkPin),
    findNearest(findLineLength)
  ]);
  return { ...configured, pinnedSparkVersion, lineLength };
}

/** Applies `[tool.withcolumns]` in `directory`, if it has one, to the document `path` below it. */
async function readConfiguredSettings(
  directory: IProjectDirectory,
  path: string
): Promise<ProjectSettings | undefined> {
  const configuration = await findConfiguration(directory);
  if (!configuration) {
    return undefined;
  }
  const { helper, exclude = [] } = configuration;
  const relativePath = path.slice(configuration.path.lastIndexOf('pyproject.toml'));
  // The analysis resolves a relative path from the document's directory.
  const isRelativeHelper = helper && !/^(?:inline$|\/)/.test(helper);
  return {
    sparkVersion: configuration['spark-version'],
    helper: isRelativeHelper ? '../'.repeat(relativePath.split('/').length - 1) + helper : helper,
    disabledRules: matchesPatterns(exclude, relativePath)
      ? ALL_RULE_IDS
      : listDisabledRules(configuration, relativePath)
  };
}

function listAncestors(path: string): string[] {
  // Keeps the `drive:` prefix of a path at the root of a drive.
  const directory = path.includes('/') ? path.replace(/\/[^/]*$/, '') : path.replace(/[^:]*$/, '');
  return directory === '' || directory.endsWith(':')
    ? [directory]
    : [directory, ...listAncestors(directory)];
}

/** Only files that the listing shows can be requested, since the browser logs every 404. */
async function readDirectory(
  contents: Pick<Contents.IManager, 'get'>,
  directory: string
): Promise<IProjectDirectory> {
  const entries: Contents.IModel[] = (await contents.get(directory, { content: true })).content;
  const paths = new Map(
    entries.filter(entry => entry.type === 'file').map(entry => [entry.name, entry.path])
  );
  return {
    fileNames: [...paths.keys()],
    getPath: fileName => paths.get(fileName)!,
    readFile: async fileName => {
      // With `text`, the server answers a file that is not UTF-8 with an error.
      const options = { type: 'file', format: 'base64', content: true } as const;
      const { content } = await contents.get(paths.get(fileName)!, options);
      const bytes = Uint8Array.from(atob(content), character => character.charCodeAt(0));
      return new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
    }
  };
}
