/** The whole numbers that a platform accepts, both ends included. */
export interface Range {
  readonly min: number;
  readonly max: number;
}
