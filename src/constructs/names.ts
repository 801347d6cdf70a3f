import { isIP } from 'node:net';
import { invalid } from '../spec/input';

const MAX_LABEL_LENGTH = 63;
const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const DNS_LABEL = new RegExp(`^${LABEL}$`);
const LABEL_VALUE = /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/;
const HOST = new RegExp(`^(\\*\\.)?${LABEL}(\\.${LABEL})*$`);

export function dnsLabel(prop: string, name: unknown, maxLength = MAX_LABEL_LENGTH): string {
  if (typeof name !== 'string' || name.length > maxLength || !DNS_LABEL.test(name)) {
    throw invalid(prop, name, `set it to at most ${maxLength} lower-case letters, digits and "-", with no "-" at either end`);
  }
  return name;
}

/** Generated names are checked too: cdk8s keeps a leading digit, a dot or an underscore of a construct id. */
export function serviceName(prop: string, name: string): string {
  if (!/^[a-z]/.test(dnsLabel(prop, name))) throw invalid(prop, name, "a Service's name must start with a letter; set one that does");
  return name;
}

export function labelValue(prop: string, value: unknown): void {
  if (typeof value === 'string' && (isFilledLater(value) || value === '' || LABEL_VALUE.test(value))) return;
  throw invalid(prop, value, `use at most ${MAX_LABEL_LENGTH} letters, digits, "-", "_" and ".", with a letter or digit at each end`);
}

/** The labels of a selector. */
export function labels(prop: string, given: Record<string, string>): Record<string, string> {
  if (Object.keys(given).length === 0) throw invalid(prop, given, 'give at least one label');
  for (const [key, value] of Object.entries(given)) {
    const [name, prefix = 'none', ...rest] = key.split('/').reverse();
    if (rest.length > 0 || !LABEL_VALUE.test(name) || !HOST.test(prefix) || prefix.startsWith('*')) {
      throw invalid(`a key of ${prop}`, key, 'use a label\'s name, such as "pool" or "example.com/pool"');
    }
    labelValue(`the label ${key} of ${prop}`, value);
  }
  return given;
}

export function hostName(prop: string, host: string): string {
  if (isFilledLater(host)) return host;
  if (host.length > 253 || !HOST.test(host) || /^[\d.]+$/.test(host)) {
    throw invalid(prop, host, 'use a lower-case DNS name without scheme, port or path, such as "app.example.com" or "*.example.com"');
  }
  return host;
}

export function cidrs(prop: string, ranges: readonly string[] | undefined): string[] | undefined {
  if (ranges?.length === 0) throw invalid(prop, ranges, 'give at least one range, or leave it out');
  return ranges?.map((range, index) => {
    if (isFilledLater(range)) return range;
    const [address, bits, ...rest] = range.split('/');
    const width = { 4: 32, 6: 128 }[isIP(address)];
    if (!width || rest.length > 0 || !/^\d+$/.test(bits) || Number(bits) > width) throw invalid(`${prop}[${index}]`, range, 'use a range such as "10.0.0.0/16"');
    return range;
  });
}

/** A `Lazy`, a resolver's token or a `${PLACEHOLDER}` cannot be judged yet. */
function isFilledLater(value: unknown): boolean {
  return typeof value !== 'string' || value.includes('${');
}
