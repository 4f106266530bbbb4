/** Ranges of UTF-16 offsets. */

/** UTF-16 offsets into one cell's text. */
export interface IRange {
  readonly from: number;
  readonly to: number;
}

export function contains(outer: IRange, inner: IRange): boolean {
  return outer.from <= inner.from && inner.to <= outer.to;
}

export function overlaps(left: IRange, right: IRange): boolean {
  return left.from < right.to && right.from < left.to;
}
