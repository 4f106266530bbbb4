import type { TranslationBundle } from '@jupyterlab/translation';
import { h, type VirtualElement } from '@lumino/virtualdom';

import { formatDuration, formatElapsed } from '../../timing';
import { STATE_CLASS } from '../badges/badge';
import type { TimingFormatter } from '../badges/formatter';
import {
  isFormChoice,
  type ICellFinding,
  type IDocumentFindings,
  type IReportEntry
} from '../findings';
import { CommandIDs, type CommandArgs } from '../rewrite/ids';
import { formatLocation, getLineNumber, renderText } from '../text';
import { rankCells, type ICellReport, type IRankedCell } from './report';

export const PANEL_CLASS = 'jp-withcolumns-Panel';

/** The maximum row count of a list until the user clicks "Show all". */
const ROW_LIMIT = 50;

export interface IPanelActions {
  navigateTo(cellId: string, offset?: number): void;
  /** Executes `command` on the current document. */
  execute(command: string, args?: CommandArgs): void;
  exportCsv(): void;
  showAll(): void;
}

/** Builds the panel's virtual DOM. User text is inserted only as text nodes. */
export class PanelView {
  constructor(
    private readonly trans: TranslationBundle,
    private readonly formatter: TimingFormatter,
    private readonly actions: IPanelActions
  ) {}

  renderPlaceholder(): VirtualElement[] {
    return [
      renderNotice(
        this.trans.__('Open a notebook or a Python file to see its findings and timings.')
      )
    ];
  }

  /** `cells` is null for a file, which has no timings. */
  renderDocument(
    name: string,
    findings: IDocumentFindings | undefined,
    cells: readonly ICellReport[] | null,
    showsAll: boolean
  ): VirtualElement[] {
    const { trans } = this;
    const limit = showsAll ? Infinity : ROW_LIMIT;
    const { ranked, totalMs } = rankCells(cells ?? [], performance.now());
    return [
      h.header(
        getPartAttributes('header'),
        h.h2({ title: name }, name),
        cells && renderButton(trans.__('Export CSV'), () => this.actions.exportCsv())
      ),
      findings && this.renderReport(findings, limit),
      findings && this.renderFindings(findings, limit),
      cells &&
        this.renderSection(
          trans.__('Time by cell'),
          ranked.length > 0 ? formatDuration(totalMs) : '',
          ranked.slice(0, limit).map(cell => this.renderTimedCell(cell)),
          ranked.length,
          trans.__('Run a cell to see its time.')
        )
    ].filter(element => !!element);
  }

  private renderFindings(findings: IDocumentFindings, limit: number): VirtualElement {
    const { trans, actions } = this;
    const entries = findings.list();
    const canRewrite = entries.some(
      ({ cellId, finding }) => finding.rewrite && findings.isEditable(cellId)
    );
    return this.renderSection(
      trans.__('Findings'),
      String(entries.length),
      entries
        .slice(0, limit)
        .map(({ cellId, finding }) => this.renderFinding(findings, cellId, finding)),
      entries.length,
      trans.__('No findings.'),
      canRewrite
        ? renderButton(trans.__('Preview All…'), () => actions.execute(CommandIDs.previewAll))
        : null
    );
  }

  private renderReport(findings: IDocumentFindings, limit: number): VirtualElement | null {
    const { trans, actions } = this;
    const { report, source, undoableEdit } = findings;
    if (!report) {
      return null;
    }
    const renderEntry = ({ cellId, rule, offset, line, text }: IReportEntry): VirtualElement =>
      h.li(
        getPartAttributes('entry'),
        this.renderLink(formatLocation(source.getCellNumber(cellId), line, trans), rule, () =>
          actions.navigateTo(cellId, offset)
        ),
        renderParagraph(text)
      );
    const renderEntries = (title: string, entries: readonly IReportEntry[]): VirtualElement => {
      const existing = entries.filter(
        ({ cellId }) => source.kind === 'file' || source.getCellNumber(cellId) !== null
      );
      const rows = existing.slice(0, limit).map(renderEntry);
      const { length } = existing;
      return this.renderSection(title, String(length), rows, length, trans.__('Nothing.'));
    };
    return h.div(
      { ...getPartAttributes('report'), key: 'report' },
      h.div(
        getPartAttributes('header'),
        h.h2(trans.__('Last Rewrite All')),
        undoableEdit &&
          renderButton(trans.__('Undo'), () => actions.execute(CommandIDs.undoRewriteAll)),
        renderButton(trans.__('Close'), () => (findings.report = null))
      ),
      renderEntries(trans.__('Changed'), report.applied),
      renderEntries(trans.__('Left'), report.remaining)
    );
  }

  private renderSection(
    title: string,
    total: string,
    rows: VirtualElement[],
    rowCount: number,
    emptyMessage: string,
    footer: VirtualElement | null = null
  ): VirtualElement {
    return h.section(
      { 'aria-label': title, key: title },
      h.h3(title, h.span(getPartAttributes('total'), total)),
      rowCount > 0 ? h.ol(rows) : renderNotice(emptyMessage),
      rowCount > rows.length
        ? renderButton(this.trans.__('Show all %1', rowCount), () => this.actions.showAll())
        : null,
      footer
    );
  }

  private renderFinding(
    findings: IDocumentFindings,
    cellId: string,
    finding: ICellFinding
  ): VirtualElement {
    const { trans, actions } = this;
    const { rule, range, severity, rewrite, choices, message, reason } = finding;
    const { from } = range;
    const line = getLineNumber(findings.getAnalyzedText(cellId)!, from);
    const location = formatLocation(findings.source.getCellNumber(cellId), line, trans);
    const [label, command] = rewrite
      ? [trans.__('Rewrite'), CommandIDs.rewrite]
      : [trans.__('Preview…'), CommandIDs.preview];
    return h.li(
      { ...getPartAttributes('finding'), key: `${cellId} ${rule} ${from}`, dataset: { severity } },
      h.div(
        getPartAttributes('line'),
        this.renderLink(location, rule, () => actions.navigateTo(cellId, from)),
        (rewrite || choices.some(isFormChoice)) && findings.isEditable(cellId)
          ? renderButton(
              label,
              () => actions.execute(command, { cellId, rule, from }),
              `${label} ${rule}, ${location}`
            )
          : null
      ),
      renderParagraph(message),
      reason && renderParagraph(reason.text)
    );
  }

  private renderLink(location: string, rule: string, onclick: () => void): VirtualElement {
    return h.button(
      { ...getPartAttributes('link'), onclick },
      location,
      ' ',
      h.span(getPartAttributes('rule'), rule)
    );
  }

  private renderTimedCell(cell: IRankedCell): VirtualElement {
    const { trans, formatter } = this;
    const { id, number, firstLine, timing, share } = cell;
    const percent = share < 0.01 ? '<1%' : `${Math.round(share * 100)}%`;
    const label = [
      trans.__('Cell %1', number),
      formatter.formatSummary(timing, false),
      percent,
      firstLine
    ];
    const speedup = formatter.formatSpeedup(timing);
    return h.li(
      { key: id },
      h.button(
        {
          ...getPartAttributes('cell'),
          title: label.join('\n'),
          'aria-label': label.join(', '),
          onclick: () => this.actions.navigateTo(id)
        },
        h.span(getPartAttributes('number'), String(number)),
        h.code(getPartAttributes('source'), firstLine),
        h.span(
          {
            className: `${PANEL_CLASS}-duration ${STATE_CLASS}`,
            dataset: { state: timing.state, outcome: timing.run?.outcome ?? '' }
          },
          timing.runningSinceAt === null
            ? formatter.formatValue(timing)
            : formatElapsed(cell.durationMs)
        ),
        h.span(
          getPartAttributes('track'),
          h.span({ ...getPartAttributes('bar'), style: { width: `${share * 100}%` } })
        ),
        h.span(getPartAttributes('share'), percent),
        speedup && h.span(getPartAttributes('gain'), speedup)
      )
    );
  }
}

function getPartAttributes(name: string): { className: string } {
  return { className: `${PANEL_CLASS}-${name}` };
}

function renderButton(text: string, onclick: () => void, label = text): VirtualElement {
  return h.button({ ...getPartAttributes('button'), 'aria-label': label, onclick }, text);
}

function renderNotice(text: string): VirtualElement {
  return h.p(getPartAttributes('notice'), text);
}

function renderParagraph(text: string): VirtualElement {
  return h.p({ render: (host: HTMLElement) => host.replaceChildren(renderText(text)) });
}
