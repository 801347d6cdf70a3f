import type { FieldPath } from '../../src/model/manifest';

/** Every field and list item below a value, each parent ahead of its children. */
export function fieldsOf(value: unknown, at: FieldPath = []): { at: FieldPath; value: unknown }[] {
  if (typeof value !== 'object' || value === null) return [];
  const children: [string | number, unknown][] = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return children.flatMap(([key, child]) => [{ at: [...at, key], value: child }, ...fieldsOf(child, [...at, key])]);
}
