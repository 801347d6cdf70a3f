/** How certain a finding is. */
export enum Severity {
  /** The manifests prove a failure, or that a setting is ignored. */
  ERROR = 'error',
  /** It fails unless the application or the cluster does something that the manifests do not show. */
  WARNING = 'warning',
  /** Advice. */
  NOTE = 'note',
}

/** One end of a finding. */
export interface FindingLocation {
  /** The object's kind. */
  readonly kind: string;
  /** The object's name. */
  readonly name: string;
  /**
   * The object's namespace.
   *
   * @default - the object states none
   */
  readonly namespace?: string;
  /** The field, such as `spec.rules[0]`. */
  readonly path: string;
}

/** A fault in some manifests. */
export interface HealthFinding {
  /** The name of the rule that found it. */
  readonly rule: string;
  /** How certain it is. */
  readonly severity: Severity;
  /** What disagrees, and what will happen. */
  readonly message: string;
  /** The change that mends it. */
  readonly fix: string;
  /** Identifies the fault, wherever its objects move. */
  readonly fingerprint: string;
  /** The places that disagree. The one to change comes first. */
  readonly locations: FindingLocation[];
}
