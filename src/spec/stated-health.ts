import { CheckProtocol } from './check';
import { HealthSpec, ShutdownSpec, SleepMode } from './health-spec';
import { commandLine, invalid, oneOf, onlyProps, seconds } from './input';
import { StatedCheck, stateCheck } from './stated-check';

/** A valid `HealthSpec` in plain values, with durations in seconds. */
export interface StatedHealth {
  /** Where it was given, such as `health` or `sidecars.proxy`. */
  readonly prop: string;
  readonly readiness?: StatedCheck;
  readonly liveness?: StatedCheck;
  readonly startup?: StatedCheck;
  readonly startWithin?: number;
  readonly balancerCheck?: StatedCheck;
  readonly shutdown: StatedShutdown;
}

export interface StatedShutdown {
  readonly longestRequest?: number;
  readonly delay?: number;
  readonly command?: readonly string[];
  readonly finishWithin?: number;
  readonly sleepMode?: SleepMode;
}

export function stateHealth(prop: string, spec: HealthSpec): StatedHealth {
  onlyProps(prop, spec, ['readiness', 'liveness', 'startup', 'startWithin', 'balancerCheck', 'shutdown']);
  const balancerCheck = stateCheck(`${prop}.balancerCheck`, spec.balancerCheck);
  if (balancerCheck?.protocol === CheckProtocol.EXEC) {
    throw new Error(`${prop}.balancerCheck is an exec check, which no balancer can run: use Check.http, .https, .tcp or .grpc`);
  }
  return {
    prop,
    readiness: stateCheck(`${prop}.readiness`, spec.readiness),
    liveness: stateCheck(`${prop}.liveness`, spec.liveness),
    startup: stateCheck(`${prop}.startup`, spec.startup),
    startWithin: seconds(`${prop}.startWithin`, spec.startWithin),
    balancerCheck,
    shutdown: stateShutdown(`${prop}.shutdown`, spec.shutdown ?? {}),
  };
}

export function requireCheck(health: StatedHealth): StatedHealth {
  if (!health.readiness && !health.liveness && !health.startup) {
    throw new Error(`${health.prop} has no check: give it readiness, liveness or startup, such as readiness: Check.http('/health')`);
  }
  return health;
}

/** A sidecar has checks of its own, but a pod has one delay and one balancer check. */
export function stateSidecar(prop: string, spec: HealthSpec): StatedHealth {
  const health = requireCheck(stateHealth(prop, spec));
  const { delay, longestRequest, sleepMode } = health.shutdown;
  const podWide = {
    'balancerCheck': health.balancerCheck,
    'shutdown.delay': delay,
    'shutdown.longestRequest': longestRequest,
    'shutdown.sleepMode': sleepMode,
  };
  for (const [key, value] of Object.entries(podWide)) {
    if (value !== undefined) throw new Error(`${prop}.${key} is about the whole pod: move it to health.${key}`);
  }
  return health;
}

function stateShutdown(prop: string, spec: ShutdownSpec): StatedShutdown {
  onlyProps(prop, spec, ['longestRequest', 'delay', 'command', 'finishWithin', 'sleepMode']);
  if (spec.command && spec.sleepMode === SleepMode.NATIVE) {
    throw invalid(`${prop}.sleepMode`, spec.sleepMode, `a hook cannot both sleep natively and run ${prop}.command; leave sleepMode out`);
  }
  return {
    longestRequest: seconds(`${prop}.longestRequest`, spec.longestRequest),
    delay: seconds(`${prop}.delay`, spec.delay, 0),
    command: spec.command === undefined ? undefined : commandLine(`${prop}.command`, spec.command),
    finishWithin: seconds(`${prop}.finishWithin`, spec.finishWithin),
    sleepMode: oneOf(`${prop}.sleepMode`, spec.sleepMode, Object.values(SleepMode)),
  };
}
