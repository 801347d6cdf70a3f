/** All that a command knows of the process that runs it. */
export interface Io {
  readonly stdin: () => AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  readonly stdout: (text: string) => void;
  readonly stderr: (text: string) => void;
  readonly colour: boolean;
  /** The width to wrap prose at. Absent in a pipe, where one sentence stays on one line. */
  readonly columns?: number;
}
