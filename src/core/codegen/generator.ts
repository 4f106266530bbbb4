/** Turns a plan's form into edits. Planning has made every decision, so nothing here can refuse. */
import type { LoopForm, RewriteForm } from '../planning/plan';
import { NameAllocator } from '../semantic/name-allocator';
import type { IEdit } from '../text/edits';
import { composeEdits, sortEdits } from '../text/edits';
import { generateBatchLoop } from './batch-loop';
import { generateMergedCall } from './chain';
import { generateColumnBatch } from './column-batch';
import { generateComprehensions, generateReduceCall } from './comprehension';
import { generateFold } from './fold';
import { Importer } from './importer';
import type { ILoopWriter } from './writer';
import { createWriter } from './writer';

/** The edits are sorted and disjoint. */
export function generateEdits(form: RewriteForm): IEdit[] {
  switch (form.type) {
    case 'chain':
      return form.groups.flatMap(sites => generateMergedCall(form.context, sites));
    case 'reduceCall':
      return [generateReduceCall(form)];
    case 'lowered': {
      const { range, loweredRange, context } = form.lowering;
      const edits = generateEdits(form.form);
      // The imports precede all lowered code, so their offsets are those of the original.
      const importEdits = edits.filter(edit => edit.to < loweredRange.from);
      return [
        ...importEdits,
        composeEdits(range, loweredRange, context.module.text, edits.slice(importEdits.length))
      ];
    }
    default: {
      const forms = form.type === 'combined' ? form.forms : [form];
      const { program, module, loop } = forms[0].context;
      const names = new NameAllocator(program, program.getPoint(module, loop));
      const importer = new Importer(forms[0].context, names);
      const edits = forms.flatMap(loopForm =>
        generateLoop(loopForm, createWriter(loopForm.context, names, importer))
      );
      return sortEdits([...importer.edits, ...edits]);
    }
  }
}

function generateLoop(form: LoopForm, writer: ILoopWriter): IEdit[] {
  switch (form.type) {
    case 'comprehension':
      return generateComprehensions(form, writer);
    case 'batches':
      return generateBatchLoop(form, writer);
    case 'columnBatch':
      return generateColumnBatch(form, writer);
    case 'fold':
      return generateFold(form, writer);
  }
}
