/** Analyzes files off the page's thread. A file is one cell, so its parse cannot be time-sliced. */
import { loadWorkspace, type IFileSystem, type IWorkspace } from '../../core';
import { getCellFindings, type ICellFinding } from './cell-findings';
import type {
  IFindingSummary,
  IWorkerRequest,
  IWorkerResult,
  WorkerReply
} from './worker-protocol';

let loading: Promise<IWorkspace> | undefined;

self.onmessage = async ({ data: request }: MessageEvent<IWorkerRequest>) => {
  const { id } = request;
  let workspace: IWorkspace | undefined;
  let reply: WorkerReply;
  try {
    workspace = await (loading ??= loadWorkspace(request.parserFiles));
    reply = { id, result: analyzeFile(workspace, request) };
  } catch (error) {
    reply = { id, error, isParserError: !workspace };
  }
  self.postMessage(reply);
};

function analyzeFile(
  workspace: IWorkspace,
  { path, text, options, snapshot }: IWorkerRequest
): IWorkerResult {
  const listedPaths = new Set<string>();
  const readPaths = new Map<string, number>();
  let isComplete = true;
  const fileSystem: IFileSystem = {
    defaultRoot: '',
    listDirectory: directory => {
      const listing = snapshot.listings.get(directory);
      listedPaths.add(directory);
      isComplete &&= listing !== undefined;
      return listing;
    },
    readFile: (filePath, maxBytes) => {
      const content = snapshot.files.get(filePath)?.text;
      readPaths.set(filePath, maxBytes);
      isComplete &&= content !== undefined;
      return content;
    }
  };
  const analysis = workspace.openDocument(path, fileSystem).update([text], options);
  const findings = getCellFindings(analysis, 0, text).map(summarizeFinding);
  return { findings, listedPaths: [...listedPaths], readPaths, isComplete };
}

function summarizeFinding({ rewrite, choices, ...finding }: ICellFinding): IFindingSummary {
  return {
    ...finding,
    rewrite: rewrite && {
      kind: rewrite.kind,
      explanation: rewrite.explanation,
      caveat: rewrite.caveat
    },
    choices: choices.map(({ id, label, assumption }) => ({ id, label, assumption }))
  };
}
