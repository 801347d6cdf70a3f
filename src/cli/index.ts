import { causeOf, errorCode } from './errors';
import { main } from './main';

const { env, stdout } = process;

// A reader that has seen enough, such as `head`, leaves the exit code as it is. Any other lost output is a failure.
let outputLost = false;
stdout.on('error', (error) => {
  if (errorCode(error) === 'EPIPE' || outputLost) return;
  outputLost = true;
  process.exitCode = 2;
  writeError(`error: cannot write the output: ${causeOf(error)}\n`);
});

void main(process.argv.slice(2), {
  stdin: () => process.stdin,
  stdout: (text) => stdout.write(text),
  stderr: writeError,
  colour: stdout.isTTY && !env.NO_COLOR && env.TERM !== 'dumb',
  columns: stdout.isTTY && stdout.columns > 0 ? stdout.columns : undefined,
}).then((code) => {
  process.exitCode ??= code;
});

function writeError(text: string): void {
  if (process.stderr.listenerCount('error') === 0) process.stderr.on('error', () => {});
  process.stderr.write(text);
}
