/** 0 turns the start-up timeout off; anything else below this is refused. */
export const MIN_STARTUP_TIMEOUT = 30;
export const DEFAULT_STARTUP_TIMEOUT = 600;
export const MAX_CONDITIONS = 100;
export const MAX_CLUSTER_NAME_LENGTH = 63;
export const UNHEALTHY_RANGE_PATTERN = /^\[([0-9]+)-([0-9]+)\]$/;
