/** Reads a page's CPU profile and heap usage through the DevTools protocol. */
import type { CDPSession, Page } from '@playwright/test';

const EXTENSION_URL_PATH = '/jupyterlab-withcolumns/';
const MEGABYTE = 1e6;

interface IProfile {
  nodes: { id: number; callFrame: { url: string; functionName: string }; children?: number[] }[];
  samples?: number[];
  timeDeltas?: number[];
}

declare global {
  var wasmMemories: WebAssembly.Memory[];
}

/** Records the WASM memories that the page creates after its next load, for `getMemoryUsage`. */
export async function trackWasmMemories(page: Page): Promise<void> {
  await page.addInitScript(() => {
    window.wasmMemories = [];
    WebAssembly.Memory = class extends WebAssembly.Memory {
      constructor(limits: WebAssembly.MemoryDescriptor) {
        super(limits);
        window.wasmMemories.push(this);
      }
    };
  });
}

export class DevTools {
  static async attach(page: Page): Promise<DevTools> {
    return new DevTools(page, await page.context().newCDPSession(page));
  }

  private constructor(
    private readonly page: Page,
    private readonly session: CDPSession
  ) {}

  /**
   * Returns the durations in ms for which the extension blocked the main thread. `action` must make
   * the page call `console.profileEnd()`.
   */
  async profileBlockingTimes(action: () => Promise<unknown>): Promise<number[]> {
    await this.session.send('Profiler.enable');
    await this.session.send('Profiler.setSamplingInterval', { interval: 500 });
    const finished = new Promise<IProfile>(resolve =>
      this.session.once('Profiler.consoleProfileFinished', ({ profile }) => resolve(profile))
    );
    await this.page.evaluate(() => console.profile());
    await action();
    const profile = await finished;
    await this.session.send('Profiler.disable');
    return computeBlockingTimes(profile);
  }

  /** In MB, after a full garbage collection. */
  async getMemoryUsage(): Promise<{ js: number; wasm: number }> {
    const { session } = this;
    await session.send('HeapProfiler.collectGarbage');
    const { usedSize } = await session.send('Runtime.getHeapUsage');
    const wasm = await this.page.evaluate(() =>
      window.wasmMemories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0)
    );
    return { js: usedSize / MEGABYTE, wasm: wasm / MEGABYTE };
  }
}

/**
 * A sample counts if the extension is on its stack, or if it is a GC that follows such a sample.
 */
function computeBlockingTimes({ nodes, samples = [], timeDeltas = [] }: IProfile): number[] {
  const extensionNodeIds = new Set<number>();
  // A node comes before its children.
  for (const { id, callFrame, children = [] } of nodes) {
    if (extensionNodeIds.has(id) || callFrame.url.includes(EXTENSION_URL_PATH)) {
      [id, ...children].forEach(id => extensionNodeIds.add(id));
    }
  }
  const collector = nodes.find(node => node.callFrame.functionName === '(garbage collector)')?.id;
  const blocks = [0];
  samples.forEach((id, index) => {
    const isInBlock = blocks.at(-1)! > 0;
    if (extensionNodeIds.has(id) || (isInBlock && id === collector)) {
      blocks[blocks.length - 1] += timeDeltas[index] / 1000;
    } else if (isInBlock) {
      blocks.push(0);
    }
  });
  return blocks;
}
