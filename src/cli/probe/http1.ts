import * as http from 'node:http';
import { type Target, connect } from './connect';

export interface HttpRequest {
  readonly tls: boolean;
  readonly path: string;
  readonly host: string;
  readonly headers: readonly (readonly [string, string])[];
  /** How much of the body the checker waits for. It is counted and dropped. */
  readonly bodyBytes: number;
}

export interface HttpAnswer {
  readonly status: number;
  readonly location?: string;
}

const MAX_HEADER_BYTES = 1024 * 1024;

export async function getHttp1(target: Target, request: HttpRequest): Promise<HttpAnswer> {
  const socket = await connect(target, request.tls ? { alpn: 'http/1.1' } : undefined);
  return new Promise((resolve, reject) => {
    const exchange = http.request({
      createConnection: () => socket,
      path: request.path,
      headers: ['Host', request.host, ...request.headers.flat(), 'Connection', 'close'],
      maxHeaderSize: MAX_HEADER_BYTES,
      // The kubelet accepts the bare line feeds of a health endpoint that is a shell script.
      insecureHTTPParser: true,
    });
    exchange.on('error', reject);
    exchange.on('upgrade', (response) => resolve({ status: response.statusCode ?? 0 }));
    exchange.on('response', (response) => {
      const done = () => resolve({ status: response.statusCode ?? 0, location: response.headers.location });
      let awaited = request.bodyBytes;
      response.on('error', reject).on('end', done).on('data', (chunk: Buffer) => {
        awaited -= chunk.length;
        if (awaited > 0) return;
        done();
        socket.destroy();
      });
      if (awaited === 0) done();
    });
    exchange.end();
  });
}
