import { Dialog, showDialog } from '@jupyterlab/apputils';
import type { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import type { TranslationBundle } from '@jupyterlab/translation';

/** Shows the page of `rule` from docs/rules, which is bundled with the extension. */
export async function showExplanation(
  rule: string,
  rendermime: IRenderMimeRegistry,
  trans: TranslationBundle
): Promise<void> {
  const page: { default: string } = await import(
    /* webpackMode: "lazy-once" */ `../../../docs/rules/${rule}.md`
  );
  const markdown = page.default
    .replace(/^# .*/, '')
    // The other pages are not bundled, so a link becomes its text.
    .replaceAll(/\[([^\]\n]+)\]\([^)\s]*\.md(?:#[^)\s]*)?\)/g, '$1')
    .replaceAll(/^```python (before|after)$/gm, (_, name: string) => {
      const label = name === 'before' ? trans.__('Before:') : trans.__('After:');
      return `${label}\n\n\`\`\`python`;
    });
  const body = rendermime.createRenderer('text/markdown');
  body.addClass('jp-withcolumns-Explanation');
  // The keyboard must be able to scroll the page.
  body.node.tabIndex = 0;
  await body.renderModel(rendermime.createModel({ data: { 'text/markdown': markdown } }));
  await showDialog({
    title: rule,
    body,
    buttons: [Dialog.cancelButton({ label: trans.__('Close') })]
  });
}
