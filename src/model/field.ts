import type { FieldPath } from './manifest';
import type { KubeObject } from './object';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * A place in an object, written or not, and what is there.
 * Every accessor answers `undefined` or nothing for a value of another type, so readers need no guards of their own.
 */
export class Field {
  constructor(
    readonly object: KubeObject,
    readonly value: unknown,
    readonly parent?: Field,
    readonly key?: string | number,
  ) {}

  get(...keys: readonly string[]): Field {
    let field: Field = this;
    for (const key of keys) {
      const { value } = field;
      field = new Field(this.object, isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined, field, key);
    }
    return field;
  }

  /** To Kubernetes, null is absence. */
  get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get text(): string | undefined {
    return typeof this.value === 'string' ? this.value : undefined;
  }

  get integer(): number | undefined {
    return Number.isSafeInteger(this.value) ? this.value as number : undefined;
  }

  /** A string, number or boolean as text: what was meant, even where quotes are missing. */
  get scalar(): string | undefined {
    const { value } = this;
    return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
  }

  items(): Field[] {
    return Array.isArray(this.value) ? this.value.map((item, index) => new Field(this.object, item, this, index)) : [];
  }

  texts(): string[] {
    return this.items().flatMap((item) => item.scalar ?? []);
  }

  keys(): string[] {
    return isRecord(this.value) ? Object.keys(this.value) : [];
  }

  /** The fields of a map that are set, in the order of their keys. */
  children(): Field[] {
    return this.keys().sort().map((key) => this.get(key)).filter((child) => child.isSet);
  }

  /** The last key of the path. */
  get name(): string {
    return typeof this.key === 'string' ? this.key : this.parent?.name ?? '';
  }

  get path(): FieldPath {
    return this.parent && this.key !== undefined ? [...this.parent.path, this.key] : [];
  }

  /** The path with each list index replaced by what names the item, so that reordering a list does not change it. */
  get identity(): string {
    if (!this.parent) return '';
    const step = typeof this.key === 'string' ? this.key : ITEM_KEYS.map((key) => this.get(key).scalar).find((name) => name !== undefined);
    return `${this.parent.identity}/${step ?? ''}`;
  }
}

const ITEM_KEYS = ['name', 'containerPort', 'port', 'host', 'path', 'key', 'type', 'class'];
