import type { FieldPath, Manifest } from './manifest';

/**
 * `error`: the manifests prove a failure, or that a setting is ignored.
 * `warning`: it fails unless something that the manifests do not show prevents it.
 * `note`: advice.
 */
export type Severity = 'error' | 'warning' | 'note';

/** One end of a finding. */
export interface Location {
  readonly manifest: Manifest;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  readonly path: FieldPath;
  /** What this place contributes, such as "the balancer asks `/`". */
  readonly label: string;
}

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  /** What disagrees, and what will happen. */
  readonly message: string;
  /** The exact change that mends it. */
  readonly fix: string;
  /** Identifies the fault whatever its file, line and position in a list. */
  readonly fingerprint: string;
  /** The place to change comes first. */
  readonly locations: readonly Location[];
}
