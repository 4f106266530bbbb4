/** Absolute paths with `/` separators and no trailing one. The root directory is `''` or `C:`. */

export function getParentPath(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function getBaseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Returns the directories that contain `path`, nearest first. */
export function listAncestorPaths(path: string): string[] {
  const parent = getParentPath(path);
  return path.includes('/') ? [parent, ...listAncestorPaths(parent)] : [];
}

export function resolvePath(directory: string, path: string): string {
  const [root, ...segments] = (/^([A-Za-z]:)?\//.test(path) ? path : `${directory}/${path}`).split(
    '/'
  );
  return segments
    .filter(segment => segment !== '' && segment !== '.')
    .reduce(
      (base, segment) => (segment === '..' ? getParentPath(base) : `${base}/${segment}`),
      root
    );
}
