/** The least severe finding that counts as a failure. */
export enum FailOn {
  /** Errors fail. Warnings are only reported. */
  ERROR = 'error',
  /** Errors and warnings fail. */
  WARNING = 'warning',
  /** Nothing fails. Findings are only reported. */
  NEVER = 'never',
}
