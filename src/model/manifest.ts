/** The keys and list indexes that lead from the top of an object to one of its fields. */
export type FieldPath = readonly (string | number)[];

/** One Kubernetes object as it was read or rendered, and where it came from. */
export interface Manifest {
  /** Outside data: any field may be missing or of any type. */
  readonly data: unknown;
  /** The file or chart. Where names collide, an object of the same scope wins. */
  readonly scope: string;
  readonly file?: string;
  /** The line of a field, counted from 1, or that of its nearest ancestor if the field is not written. */
  readonly lineOf?: (path: FieldPath) => number | undefined;
}
