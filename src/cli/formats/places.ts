import * as paths from 'node:path';
import { type Screen, paint, printable } from './terminal';
import type { Location } from '../../model/finding';
import type { Subject } from '../subjects';

export function objectName({ kind, name, namespace }: Pick<Location, 'kind' | 'name' | 'namespace'>): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

export function lineOf({ manifest, path }: Pick<Location, 'manifest' | 'path'>): number | undefined {
  return manifest.lineOf?.(path);
}

export function fileAndLine(place: Pick<Location, 'manifest' | 'path'>, line = lineOf(place)): string {
  return [place.manifest.file ?? place.manifest.scope, line].filter((part) => part !== undefined).join(':');
}

/** GitHub finds a file only by its path from the root of the checkout. One that lies elsewhere keeps its full path. */
export function workspacePath(file: string): string {
  const relative = paths.relative(process.env.GITHUB_WORKSPACE ?? '', file);
  return (relative.split(paths.sep)[0] === '..' ? paths.resolve(file) : relative).replaceAll(paths.sep, '/');
}

export function subjectHeading(subject: Subject, screen: Screen): string {
  const place = fileAndLine({ manifest: subject.object.manifest, path: [] });
  return `${paint(screen, 'bold', printable(objectName(subject)))}  ${paint(screen, 'dim', printable(place))}`;
}

export function subjectJson({ kind, name, namespace, object: { manifest } }: Subject) {
  return { kind, name, namespace, file: manifest.file, line: lineOf({ manifest, path: [] }) };
}
