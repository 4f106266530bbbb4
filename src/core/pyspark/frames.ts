/** A DataFrame as a value of the interpreter. */
import {
  createSequence,
  createSymbolicSequence,
  createTuple,
  mapItems,
  sampleItem
} from '../interpreter/sequences';
import type {
  IObjectValue,
  IOrigin,
  ISequence,
  ISymbolicIteration,
  IUnknownValue,
  Value
} from '../interpreter/values';
import { createId, createText, createUnknown, isInteger } from '../interpreter/values';
import type { IAttribute } from '../syntax/ast';
import { Column, referenceColumn, toColumn } from './columns';
import { hasMemberTrait, isFrameMember } from './frame-members';

/** Whether to allow for two columns of one name in the frame that `origin` gives. */
export type DuplicatePolicy = (origin: IOrigin) => boolean;

/** What the program shows of the frame that `origin` gives. */
export interface ISchemaFacts {
  readonly mayHaveDuplicates: DuplicatePolicy;
  readonly listKnownColumns: (origin: IOrigin) => readonly string[] | undefined;
}

export class Frame implements IObjectValue {
  readonly kind = 'object';

  constructor(
    private readonly facts: ISchemaFacts,
    readonly id = createId()
  ) {}

  getAttribute(name: string, origin: IOrigin): Value {
    if (name === 'stat') {
      return this;
    } else if (!isFrameMember(name)) {
      return referenceColumn(createText(name), origin);
    } else if (name !== 'columns' && name !== 'dtypes' && name !== 'schema') {
      return createUnknown();
    }
    const frameOrigin = { ...origin, node: (origin.node as IAttribute).object };
    const names = name === 'columns' ? this.facts.listKnownColumns(frameOrigin) : undefined;
    if (names) {
      return createSequence(names.map(column => createText(column)));
    }
    const listing = this.listColumns(name);
    return this.facts.mayHaveDuplicates(frameOrigin)
      ? withSchemaMembers({ ...listing, sample: () => sampleItem(listing) }, name)
      : withSchemaMembers(listing, name);
  }

  getItem(index: Value, origin: IOrigin): Value {
    return index instanceof Column || index.kind === 'sequence'
      ? this.derive()
      : isInteger(index)
        ? createUnknown()
        : toColumn(index, 'column', origin);
  }

  callMethod(name: string): Value {
    // On a grouped frame `count` gives a frame, but neither result is a Column.
    return hasMemberTrait(name, 'transforms')
      ? this.derive()
      : createUnknown(hasMemberTrait(name, 'action') ? 'plain' : 'any');
  }

  join(values: readonly Value[]): Value | undefined {
    return values.every(value => value instanceof Frame) ? this.derive() : undefined;
  }

  private derive(): Frame {
    return new Frame(this.facts);
  }

  /** Each column once, under its own name. */
  private listColumns(member: 'columns' | 'dtypes' | 'schema'): ISequence {
    const sampleName = (iteration: ISymbolicIteration): IUnknownValue => {
      const distinct = { ...iteration, family: `${iteration.family}:${this.id}` };
      return { ...createUnknown('name', `${distinct.family}/${iteration.index}`), distinct };
    };
    switch (member) {
      case 'columns':
        return { ...createSymbolicSequence(sampleName, true), id: `${this.id}.columns` };
      case 'dtypes':
        return createSymbolicSequence(
          iteration => createTuple(sampleName(iteration), createUnknown('string')),
          true
        );
      case 'schema':
        return createSymbolicSequence(iteration => createField(sampleName(iteration)), true);
    }
  }
}

function createField(name: IUnknownValue): Value {
  return { ...createUnknown('plain'), getMember: member => (member === 'name' ? name : undefined) };
}

function withSchemaMembers(fields: ISequence, member: string): ISequence {
  const getName = (field: Value): Value => (field as IUnknownValue).getMember!('name')!;
  return member === 'schema'
    ? {
        ...fields,
        getMember: name =>
          name === 'fields'
            ? fields
            : /^(names|fieldNames)$/.test(name)
              ? mapItems(fields, getName)
              : createUnknown()
      }
    : fields;
}
