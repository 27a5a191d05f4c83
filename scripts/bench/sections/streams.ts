// What open and vanished streams hold on to. An object has slept only if the meter sees it constructed again.
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../../client/wait.ts';
import type { Server } from '../../../cli/local/server.ts';
import { correct, Session } from '../../../cli/bench/client.ts';
import { cpuMs, events, KEEP_ALIVE_MS, memory, type Memory, meter, settled, SLEEP_MS } from '../gauges.ts';
import type { Rig } from '../rig.ts';
import { pooled, spread } from '../../../cli/bench/stats.ts';
import { figure, megabytes, table } from '../../../cli/bench/table.ts';
import { listening, newWard, Patient } from '../../../cli/bench/ward.ts';

const PATIENTS = 1000;
const STREAMS = 2 * PATIENTS;
/** The bill multiplies a keep-alive's CPU by 100,000 a month, so one noisy period must not decide it. */
export const IDLE_PERIODS = 3;

export interface Idle {
  bytesPerStream: Memory;
  eventsWhileIdle: number;
  keepAliveCpuMs: number;
  woken: number;
}

async function cpuOfAKeepAlive(server: Server): Promise<number> {
  const before = cpuMs(server);
  await sleep(KEEP_ALIVE_MS);
  return (cpuMs(server) - before) / STREAMS;
}

export async function idle(rig: Rig): Promise<Idle> {
  const server = await rig.metered();
  const ward = await newWard(server);
  const enrolled = await pooled(PATIENTS, 8, async () => {
    const patient = await new Patient(ward).enrol();
    return { patient, token: (await patient.addListener()).token, sessions: [] as Session[] };
  });
  const asleep = async (): Promise<Memory> => {
    await settled(server);
    await sleep(SLEEP_MS);
    return memory(server);
  };
  const before = await asleep();
  await pooled(STREAMS, 8, async (index) => {
    const one = enrolled[index % PATIENTS];
    one?.sessions.push(await listening(ward.url, one.token, one.patient.uri));
  });
  const after = await asleep();

  const quiet = await meter(server);
  const keepAliveCpuMs = spread(await pooled(IDLE_PERIODS, 1, () => cpuOfAKeepAlive(server))).p50;
  const still = await meter(server);

  await pooled(PATIENTS, 8, async (index) => {
    const one = enrolled[index];
    if (one) await correct(one.sessions, one.patient.uri, one.patient.change());
  });
  const woken = ((await meter(server)).objects.Patient?.wakeUps ?? 0) - (still.objects.Patient?.wakeUps ?? 0);
  const each = (part: keyof Memory): number => Math.round((after[part] - before[part]) / STREAMS);
  const bytesPerStream = { heap: each('heap'), wasm: each('wasm'), resident: each('resident') };
  return { bytesPerStream, eventsWhileIdle: events(still) - events(quiet), keepAliveCpuMs, woken };
}

export type Aborted = (Memory & { streams: number | string })[];

export async function aborted(rig: Rig): Promise<Aborted> {
  const server = await rig.metered();
  const patient = await new Patient(await newWard(server)).enrol();
  const { token } = await patient.addListener();
  const sessions = await pooled(8, 1, () => Session.open(server.url, token));
  for (const session of sessions) await session.subscribe(patient.uri);
  const readings: Aborted = [{ streams: 0, ...(await memory(server)) }];
  for (let streams = 2000; streams <= 16_000; streams += 2000) {
    const abort = (session: Session): Promise<unknown> =>
      pooled(2000 / sessions.length, 1, () => session.listen().then(() => session.close()));
    await Promise.all(sessions.map(abort));
    await eventually(async () => (await patient.write()) === 0, { what: 'aborted streams to stop being subscribers' });
    readings.push({ streams, ...(await memory(server)) });
  }
  await sleep(SLEEP_MS);
  return [...readings, { streams: 'then, once the object sleeps', ...(await memory(server)) }];
}

export function showIdle({ bytesPerStream: bytes, eventsWhileIdle, keepAliveCpuMs, woken }: Idle): string {
  const kilobytes = (part: keyof Memory): string => `${figure(bytes[part] / 1000)} kB`;
  return table(
    [`${figure(STREAMS)} idle streams over ${figure(PATIENTS)} patients`, ''],
    [
      ['JS heap for each stream', kilobytes('heap')],
      ['Wasm memory for each stream', kilobytes('wasm')],
      ["the process's resident memory for each stream", kilobytes('resident')],
      [
        `events that reached any object in ${IDLE_PERIODS} keep-alive periods of ${KEEP_ALIVE_MS / 1000} s`,
        eventsWhileIdle,
      ],
      ['CPU for each keep-alive', `${figure(keepAliveCpuMs)} ms`],
      ['Patient objects that had to be constructed again when all were then corrected', woken],
    ],
  );
}

export function showAborted(readings: Aborted): string {
  const rows = readings.map(({ streams, heap, wasm, resident }) => [streams, ...[heap, wasm, resident].map(megabytes)]);
  return table(['streams opened and aborted', 'JS heap MB', 'Wasm MB', 'resident MB'], rows);
}
