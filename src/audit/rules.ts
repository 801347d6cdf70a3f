import { suppressionInvalid, suppressionStale } from './suppression';
import type { Rule } from '../model/rule';

export const RULES: readonly Rule[] = [suppressionInvalid, suppressionStale];
