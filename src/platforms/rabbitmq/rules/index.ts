import { rabbitmqOverrideHandler } from './rabbitmq-override-handler';
import { rabbitmqOverrideMisfires } from './rabbitmq-override-misfires';
import { rabbitmqStartupNeedsNewerServer } from './rabbitmq-startup-needs-newer-server';
import type { Rule } from '../../../model/rule';

export const RABBITMQ_RULES: readonly Rule[] = [
  rabbitmqOverrideHandler,
  rabbitmqOverrideMisfires,
  rabbitmqStartupNeedsNewerServer,
];
