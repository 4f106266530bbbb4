interface IProgress {
  update(completedCount: number): void;
  finish(): void;
}

const CLEAR_LINE = '\r\x1b[K';

/** Reports progress after a delay: on one updating line in a TTY, else as periodic lines. */
export function showProgress(
  total: number,
  stream: Pick<NodeJS.WriteStream, 'isTTY' | 'write'>
): IProgress {
  const [delayMs, intervalMs] = stream.isTTY ? [1000, 100] : [5000, 5000];
  let nextUpdateAt = Date.now() + delayMs;
  let hasOutput = false;
  return {
    update(completedCount) {
      if (completedCount < total && Date.now() >= nextUpdateAt) {
        const count = `${completedCount} of ${total} files`;
        stream.write(stream.isTTY ? CLEAR_LINE + count : `${count}\n`);
        nextUpdateAt = Date.now() + intervalMs;
        hasOutput = true;
      }
    },
    finish() {
      if (hasOutput && stream.isTTY) {
        stream.write(CLEAR_LINE);
      }
    }
  };
}
