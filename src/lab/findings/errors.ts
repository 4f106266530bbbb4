/** A command needs the parser, which could not be loaded. */
export class ParserUnavailableError extends Error {}

/** A rewrite depends on a module whose editor has unsaved changes. */
export class UnsavedModuleError extends Error {
  constructor(readonly path: string) {
    super(`${path} has unsaved changes.`);
  }
}
