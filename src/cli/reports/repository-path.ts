import { dirname, resolve } from 'node:path';
import { findRepositoryRoot } from '../files/git';
import { getRelativePath } from '../settings';

/**
 * Returns `path` from the root of its repository, with forward slashes, as code hosts expect it.
 * The repository of the working directory comes first, so that a submodule keeps its prefix.
 */
export function getRepositoryPath(path: string): string {
  const absolutePath = resolve(path);
  const roots = [
    findRepositoryRoot(process.cwd()),
    findRepositoryRoot(dirname(absolutePath)),
    // Without git, `actions/checkout` unpacks an archive that has no `.git`.
    process.env.GITHUB_WORKSPACE
  ];
  const root = roots.find(root => root && !getRelativePath(root, absolutePath).startsWith('../'));
  return getRelativePath(root ?? '.', absolutePath);
}
