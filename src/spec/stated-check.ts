import { Check, CheckProtocol } from './check';
import { commandLine, invalid, onlyProps, portNumber, seconds, urlPath, wholeNumber } from './input';

const DEFAULT_INTERVAL = 10;
const DEFAULT_TIMEOUT = 5;
export const DEFAULT_FAILURES = 3;

const TIMING = ['interval', 'timeout', 'failures'];
const OPTIONS: Record<CheckProtocol, readonly string[]> = {
  HTTP: [...TIMING, 'port', 'headers'],
  HTTPS: [...TIMING, 'port', 'headers'],
  TCP: [...TIMING, 'port'],
  GRPC: [...TIMING, 'port', 'service'],
  EXEC: TIMING,
};

/** A valid check in plain values. Its port is still as written, since containers may be added later. */
export interface StatedCheck {
  /** Where it was given, such as `health.readiness`. */
  readonly prop: string;
  readonly protocol: CheckProtocol;
  readonly port?: string | number;
  readonly path?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly service?: string;
  readonly command?: readonly string[];
  readonly interval: number;
  readonly timeout: number;
  /** Only if chosen: the default depends on the check's role. */
  readonly failures?: number;
}

export function stateCheck(prop: string, check: Check | undefined): StatedCheck | undefined {
  if (check === undefined) return undefined;
  if (!check?._draft) throw new Error(`${prop} is not a Check: make one with Check.http, .https, .tcp, .grpc or .exec`);
  const { protocol, path, command, options } = check._draft;
  onlyProps(prop, options, OPTIONS[protocol]);
  const interval = seconds(`${prop}.interval`, options.interval) ?? DEFAULT_INTERVAL;
  return {
    prop,
    protocol,
    port: options.port === undefined ? undefined : portReference(`${prop}.port`, options.port),
    path: isHttp(protocol) ? urlPath(`${prop}.path`, path) : undefined,
    headers: headers(`${prop}.headers`, options.headers),
    service: options.service || undefined,
    command: protocol === CheckProtocol.EXEC ? commandLine(`${prop}.command`, command) : undefined,
    interval,
    timeout: seconds(`${prop}.timeout`, options.timeout) ?? Math.min(DEFAULT_TIMEOUT, interval),
    failures: options.failures === undefined ? undefined : wholeNumber(`${prop}.failures`, options.failures, 1),
  };
}

export function isHttp(protocol: CheckProtocol): boolean {
  return protocol === CheckProtocol.HTTP || protocol === CheckProtocol.HTTPS;
}

export function portReference(prop: string, port: unknown): string | number {
  if (typeof port !== 'string') return portNumber(prop, port);
  if (/^\d+$/.test(port)) throw invalid(prop, port, `a string is a port's name; write the number ${Number(port)} without quotes`);
  return port;
}

function headers(prop: string, given: Record<string, string> = {}): Record<string, string> | undefined {
  for (const [name, value] of Object.entries(given)) {
    if (!/^[-A-Za-z0-9]+$/.test(name)) throw invalid(`a name in ${prop}`, name, 'use only letters, digits and "-"');
    if (typeof value !== 'string' || /[\r\n]/.test(value)) throw new Error(`${prop}.${name} is not one line of text: give a string without line breaks`);
  }
  return Object.keys(given).length > 0 ? { ...given } : undefined;
}
