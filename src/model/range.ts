/** The whole numbers that a platform accepts, both ends included. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

export function within(value: number, { min, max }: Range): boolean {
  return value >= min && value <= max;
}

/** Reads `200`, `200,204` or `200-399`. */
export function parseStatuses(text: string): Range[] | undefined {
  const parts = text.split(',').map((part) => /^\s*(\d+)(?:-(\d+))?\s*$/.exec(part));
  const ranges = parts.flatMap((part) => (part ? { min: Number(part[1]), max: Number(part[2] ?? part[1]) } : []));
  return ranges.length === parts.length && ranges.every(({ min, max }) => min <= max) ? ranges : undefined;
}

/** Whether a status, or any of a range of them, is among those written as `200,204` or `200-399`. */
export function passes(statuses: string, from: number, to = from): boolean {
  return parseStatuses(statuses)?.some(({ min, max }) => min <= to && max >= from) ?? false;
}
