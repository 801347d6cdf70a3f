import type { Duration } from 'cdk8s';

const MAX_INT32 = 2 ** 31 - 1;
const MAX_PORT = 65535;

/** A user's value as it appears in a message. */
export function show(value: unknown): string {
  return typeof value === 'number' || value === undefined ? String(value) : JSON.stringify(value);
}

export function showAll(values: readonly unknown[]): string {
  return values.length === 0 ? 'none' : values.map(show).join(', ');
}

export function invalid(prop: string, value: unknown, advice: string): Error {
  return new Error(`${prop} is ${show(value)}: ${advice}`);
}

export function wholeNumber(prop: string, value: unknown, min: number, max = MAX_INT32): number {
  if (typeof value !== 'number' || !Number.isInteger(value) || value < min || value > max) {
    throw invalid(prop, value, `use a whole number from ${min} to ${max}`);
  }
  return value;
}

export function portNumber(prop: string, value: unknown): number {
  return wholeNumber(prop, value, 1, MAX_PORT);
}

/** A duration in seconds, which is all that Kubernetes and the balancers take. */
export function seconds(prop: string, duration: Duration | undefined, min = 1, max = MAX_INT32): number | undefined {
  if (duration === undefined) return undefined;
  if (typeof duration?.toSeconds !== 'function') throw invalid(prop, duration, 'use a Duration, such as Duration.seconds(10)');
  const value = duration.toSeconds({ integral: false });
  if (!Number.isInteger(value)) throw new Error(`${prop} is ${value} s: use whole seconds, such as ${Math.ceil(value)}`);
  if (value < min) throw new Error(`${prop} is ${value} s: use at least ${min} s`);
  if (value > max) throw new Error(`${prop} is ${value} s: use at most ${max} s`);
  return value;
}

export function commandLine(prop: string, command: unknown): string[] {
  if (!Array.isArray(command) || !command[0] || command.some((word) => typeof word !== 'string')) {
    throw invalid(prop, command, 'give the program and its arguments as a list of strings, such as ["cat", "/tmp/ready"]');
  }
  return [...command];
}

export function urlPath(prop: string, path: unknown): string {
  if (typeof path !== 'string' || !path.startsWith('/')) {
    throw invalid(prop, path, `start it with "/", as in ${show(`/${typeof path === 'string' ? path : 'health'}`)}`);
  }
  if (/[^\x21-\x7e]|#|%(?![0-9a-f]{2})/i.test(path)) {
    throw invalid(prop, path, 'percent-encode spaces, "#", "%" and anything that is not printable ASCII');
  }
  return path;
}

export function oneOf<T>(prop: string, value: T | undefined, allowed: readonly T[]): T | undefined {
  if (value !== undefined && !allowed.includes(value)) throw invalid(prop, value, `use one of ${showAll(allowed)}`);
  return value;
}

/** Plain JavaScript has no compiler to catch a misspelt prop, which would otherwise be ignored. */
export function onlyProps(prop: string, value: object, known: readonly string[]): void {
  if (typeof value !== 'object' || value === null) throw invalid(prop, value, `give an object with any of ${known.join(', ')}`);
  for (const key of Object.keys(value)) {
    if (!known.includes(key) && Reflect.get(value, key) !== undefined) {
      throw new Error(`${prop} has no prop ${show(key)}: use ${known.length > 0 ? known.join(', ') : 'none'}`);
    }
  }
}
