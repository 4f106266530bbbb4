import type { Page } from '@playwright/test';

import { executeCommand, expect, runCell, selectCell, setSetting, setSource } from '../fixtures';
import { test } from '../shared-page';
import {
  controlKernel,
  BADGE,
  getBadge,
  expectStates,
  blockUntilFile,
  createRecordedCell,
  SLOW_FRAME,
  SLOW_LOOP,
  startCell
} from '../timing';

const THEMES = ['JupyterLab Dark', 'JupyterLab Dark High Contrast', 'JupyterLab Light'];
const STATES = ['done', 'stale', 'done', 'stale', 'failed', 'interrupted', 'running', 'queued'];

test('badges cause no layout shift or overlap, and are distinguishable in every theme', async ({
  page,
  openNotebook
}) => {
  await page.setViewportSize({ width: 1280, height: 1400 });
  await openNotebook([
    SLOW_FRAME,
    createRecordedCell(SLOW_LOOP, 3_599_000),
    SLOW_LOOP,
    '1',
    '1 / 0',
    `print("started", flush=True)\n${blockUntilFile('a')}`,
    blockUntilFile('a'),
    '2'
  ]);
  await runCell(page, 0);
  await runCell(page, 2);
  await selectCell(page, 2);
  await executeCommand(page, 'withcolumns:rewrite');
  for (const index of [2, 3, 4]) {
    await runCell(page, index);
  }
  await setSource(page, 3, '11');
  await startCell(page, 5);
  await page.locator('.jp-OutputArea-output', { hasText: /^started/ }).waitFor();
  await controlKernel(page, 'interrupt');
  await expect(getBadge(page, 5)).toHaveAttribute('data-state', 'interrupted');
  // The kernel would skip cells that reach it just after an error.
  await expect(async () => {
    await runCell(page, 0);
    await expect(getBadge(page, 0)).toHaveAttribute('data-state', 'done', { timeout: 1000 });
  }).toPass();
  await startCell(page, 6);
  await startCell(page, 7);
  await selectCell(page, 1);
  await expectStates(page, STATES);
  await expect(getBadge(page, 1).getByRole('button')).toBeVisible();
  await expect(getBadge(page, 2).getByText(/faster/)).toBeVisible();
  await expect(page.locator('.jp-cell-toolbar jp-button').first()).toBeVisible();

  await test.step('each state has its own icon and label', async () => {
    const appearances = await page.locator(BADGE).evaluateAll(badges =>
      badges.map(badge => ({
        sign: getComputedStyle(badge, '::before').clipPath,
        label: badge.ariaLabel!.split(/\W/)[0].toLowerCase()
      }))
    );
    expect(appearances.map(appearance => appearance.label)).toEqual(STATES);
    expect(new Set(appearances.map(appearance => appearance.sign)).size).toBe(new Set(STATES).size);
  });

  for (const theme of THEMES) {
    await test.step(theme, async () => {
      await page.theme.setTheme(theme);
      await expect.poll(() => getMinContrast(page)).toBeGreaterThanOrEqual(4.5);
    });
  }

  const style = await page.addStyleTag({ content: '/**/' });
  for (const [width, css] of [
    [700, ''],
    [1280, '.jp-InputPrompt, .jp-OutputPrompt { display: none }'],
    [1280, '']
  ] as const) {
    await test.step(`${width} px wide ${css}`, async () => {
      await style.evaluate((node, css) => void (node.textContent = css), css);
      await page.setViewportSize({ width, height: 1400 });
      // The page needs a few frames to settle after a resize.
      await expect(async () => {
        await setSetting(page, 'showBadges', false);
        await expect(page.locator(BADGE)).toHaveCount(0);
        const contentBoxes = await getBoxes(page, CONTENT);
        await setSetting(page, 'showBadges', true);
        await expectStates(page, STATES);
        expect(await getBoxes(page, CONTENT)).toEqual(contentBoxes);

        const badgeBoxes = await getBoxes(page, `${BADGE}, ${BADGE}-tags`);
        expect(badgeBoxes).toHaveLength(STATES.length + 2);
        expect(contentBoxes.filter(box => badgeBoxes.some(badge => overlaps(badge, box)))).toEqual(
          []
        );
      }).toPass({ timeout: 30_000 });
    });
  }
  await page.setViewportSize(test.info().project.use.viewport!);
});

const CONTENT = '.cm-line, .jp-OutputArea-child, .jp-InputCollapser, .jp-cell-toolbar jp-button';

type Box = Pick<DOMRect, 'left' | 'top' | 'right' | 'bottom'>;

function getBoxes(page: Page, selector: string): Promise<Box[]> {
  return page
    .locator('.jp-Notebook')
    .locator(selector)
    .evaluateAll(nodes => nodes.map(node => node.getBoundingClientRect().toJSON()));
}

/** Ignores overlaps within the rounding error of 0.5 px. */
function overlaps(a: Box, b: Box): boolean {
  return (
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5
  );
}

/** The worst WCAG contrast ratio of any badge's text against what is behind it. */
function getMinContrast(page: Page): Promise<number> {
  return page.locator(`${BADGE}, ${BADGE}-gain, ${BADGE}-note`).evaluateAll(nodes => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d')!;
    const paintAndGetLuminance = (color: string): number => {
      canvas.fillStyle = color;
      canvas.fillRect(0, 0, 1, 1);
      const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(
        value => ((value / 255 + 0.055) / 1.055) ** 2.4
      );
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const ratios = nodes.map(node => {
      const { color, backgroundColor } = getComputedStyle(node);
      paintAndGetLuminance(getComputedStyle(node.closest('.jp-Notebook')!).backgroundColor);
      const ratio = paintAndGetLuminance(backgroundColor) / paintAndGetLuminance(color);
      return Math.max(ratio, 1 / ratio);
    });
    return Math.min(...ratios);
  });
}
