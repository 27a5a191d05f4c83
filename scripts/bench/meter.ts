// Runs inside workerd, around the unchanged build, and counts what Cloudflare bills. No latency is measured with it.
// Locally every object shares one isolate, so one tally sees them all.
export interface Tally {
  requests: number;
  alarms: number;
  socketEvents: number;
  wakeUps: number;
  rowsRead: number;
  rowsWritten: number;
  activeMs: number;
  storedBytes: number;
}

export interface Reading {
  workerRequests: number;
  objects: Record<string, Tally>;
  /** Rows read and written by each statement. */
  statements: Record<string, { runs: number; read: number; written: number }>;
  wasmBytes: number;
}

interface Cursor {
  rowsRead: number;
  rowsWritten: number;
}
interface State {
  id: { toString(): string };
  waitUntil(work: Promise<unknown>): void;
  storage: {
    sql: { databaseSize: number; exec(query: string, ...values: unknown[]): Cursor };
    setAlarm(...values: unknown[]): unknown;
    sync(): Promise<void>;
  };
}
type ObjectClass = new (state: State, env: unknown) => object;
type EntryClass = new (context: unknown, env: unknown) => { fetch(request: Request): Promise<Response> };

const reading: Reading = { workerRequests: 0, objects: {}, statements: {}, wasmBytes: 0 };
const sizes = new Map<string, number>();
const memories: WebAssembly.Memory[] = [];

// This module is evaluated before the build, so it sees the build's Wasm instance being made.
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(target, values) {
    const instance = Reflect.construct(target, values) as WebAssembly.Instance;
    memories.push(instance.exports.memory as WebAssembly.Memory);
    return instance;
  },
});

const EVENTS = {
  receive: 'requests',
  fetch: 'requests',
  alarm: 'alarms',
  webSocketMessage: 'socketEvents',
  webSocketClose: 'socketEvents',
  webSocketError: 'socketEvents',
} as const;

/** Watches an object's storage. The function that it gives adds what has happened since its last call. */
function watch({ id, storage }: State, tally: Tally): () => Promise<void> {
  const { sql } = storage;
  const [exec, setAlarm] = [sql.exec.bind(sql), storage.setAlarm.bind(storage)];
  const cursors: [string, Cursor][] = [];
  sql.exec = (query, ...values) => {
    const cursor = exec(query, ...values);
    cursors.push([query, cursor]);
    return cursor;
  };
  storage.setAlarm = (...values) => {
    cursors.push(['setAlarm', { rowsRead: 0, rowsWritten: 1 }]);
    return setAlarm(...values);
  };
  return () => {
    for (const [query, { rowsRead, rowsWritten }] of cursors.splice(0)) {
      const statement = (reading.statements[query] ??= { runs: 0, read: 0, written: 0 });
      statement.runs += 1;
      statement.read += rowsRead;
      statement.written += rowsWritten;
      tally.rowsRead += rowsRead;
      tally.rowsWritten += rowsWritten;
    }
    tally.storedBytes += sql.databaseSize - (sizes.get(id.toString()) ?? 0);
    sizes.set(id.toString(), sql.databaseSize);
    // An object is active until its writes are durable.
    return storage.sync();
  };
}

async function active(work: () => unknown, settle: () => Promise<void>, tally: Tally): Promise<unknown> {
  const start = Date.now();
  try {
    return await work();
  } finally {
    await settle();
    tally.activeMs += Date.now() - start;
  }
}

export function meterObject(name: string, Inner: ObjectClass): unknown {
  const events = { requests: 0, alarms: 0, socketEvents: 0, wakeUps: 0 };
  const tally = (reading.objects[name] = { ...events, rowsRead: 0, rowsWritten: 0, activeMs: 0, storedBytes: 0 });
  class Metered extends Inner {
    settle: () => Promise<void>;
    constructor(state: State, env: unknown) {
      super(state, env);
      tally.wakeUps += 1;
      this.settle = watch(state, tally);
      // Work that outlasts its event keeps the object active, and may write.
      const waitUntil = state.waitUntil.bind(state);
      state.waitUntil = (work) => waitUntil(active(() => work, this.settle, tally));
    }
  }
  for (const [handler, kind] of Object.entries(EVENTS)) {
    function counted(this: Metered, ...values: unknown[]): Promise<unknown> {
      tally[kind] += 1;
      return active(() => Inner.prototype[handler].apply(this, values), this.settle, tally);
    }
    Object.defineProperty(Metered.prototype, handler, { value: counted });
  }
  return Metered;
}

export function meterWorker(Inner: EntryClass): unknown {
  return {
    fetch(request: Request, env: unknown, context: unknown): Response | Promise<Response> {
      if (new URL(request.url).pathname === '/meter') {
        reading.wasmBytes = memories.at(-1)?.buffer.byteLength ?? 0;
        return Response.json(reading);
      }
      reading.workerRequests += 1;
      return new Inner(context, env).fetch(request);
    },
  };
}
