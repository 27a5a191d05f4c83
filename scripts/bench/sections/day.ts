// Counts what each act of a patient's day costs. Every act finds its patient asleep, as it would in life, and is
// counted until its alarms and its report to the team have run.
import { setTimeout as sleep } from 'node:timers/promises';
import { ok, send } from '../../../client/api.ts';
import type { Tokens as Issued } from '../../../client/generated/api.ts';
import { correct, Session } from '../../../cli/bench/client.ts';
import { cpuMs, meter, settled, SLEEP_MS, total } from '../gauges.ts';
import type { Reading } from '../meter.ts';
import type { Rig } from '../rig.ts';
import { mapValues, pooled, round } from '../../../cli/bench/stats.ts';
import { ask, listening, newWard, Patient, uriOf, type Ward } from '../../../cli/bench/ward.ts';

const GROUP = 25;
export const DAYS = 30;
const OTHER_DOMAINS = ['anticoagulant', 'exercise', 'wound', 'contact'];

export const PATIENT_DAY = {
  question: 'a question: a new session and a tool call',
  change: 'a change: written, pushed, reported spoken, then understood',
  reconnect: 'the bedside renews its token, reopens its stream and checks the plan for changes',
  look: "staff open the worklist and the patient's page",
};
export type Act = keyof typeof PATIENT_DAY;

export interface Usage {
  workerRequests: number;
  objectRequests: number;
  teamRequests: number;
  wakeUps: number;
  rowsRead: number;
  rowsWritten: number;
  activeMs: number;
  cpuMs: number;
}

export interface Day {
  times: Record<Act, number>;
  acts: Record<Act, Usage>;
  /** A patient's own database and its share of the team's, after a month of such days. */
  storedBytes: { patient: number; team: number };
  statements: Partial<Record<Act, Reading['statements']>>;
}

type Tokens = Issued & { refresh_token: string };

type Bedside = Record<Act, () => Promise<unknown>> & { tokenSeconds: number };

/** A patient with five domains and a bedside that is linked as the real page links. */
async function bedside(rig: Rig, ward: Ward): Promise<Bedside> {
  const patient = await new Patient(ward).enrol();
  for (const domain of OTHER_DOMAINS) await patient.write({ domain });
  const grant = async (fields: Record<string, string>): Promise<Tokens> => {
    const body = new URLSearchParams({ client_id: 'unsay-bedside', ...fields }).toString();
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    return ok(await send(`${ward.url}/oauth/token`, { body, headers }));
  };
  const { pairingCode } = await patient.addListener();
  let tokens = await grant({ grant_type: 'urn:unsay:pairing-code', pairing_code: pairingCode });
  const session = await listening(ward.url, tokens.access_token, patient.uri);
  rig.defer(() => session.close());
  const others = OTHER_DOMAINS.map((domain) => uriOf(patient.id, domain));
  for (const uri of others) await session.subscribe(uri);
  const show = (topic: string): Promise<string> => session.tool('read_care_plan', { topic, for_display: true });
  // The first reading of a version enters the ledger. That happens once, and is no part of a day.
  for (const uri of [patient.uri, ...others]) await show(uri);
  let version = 1;
  return {
    tokenSeconds: tokens.expires_in,
    question: async () => ask(await Session.open(ward.url, tokens.access_token)),
    async change() {
      await correct([session], patient.uri, patient.change());
      version += 1;
      for (const outcome of ['spoken', 'understood']) {
        // Speaking takes longer than the outbox waits, so each step is reported to the team by itself.
        await sleep(400);
        await session.tool('confirm_heard', { uri: patient.uri, version, outcome });
      }
    },
    // As web/listener/connection.ts does when a token ends.
    async reconnect() {
      session.close();
      await send(`${ward.url}/mcp`, { token: 'ended' });
      tokens = await grant({ grant_type: 'refresh_token', refresh_token: tokens.refresh_token });
      session.headers.authorization = `Bearer ${tokens.access_token}`;
      await session.listen();
      // The page asks for the list of topics before and after it subscribes, and reads only those that have moved.
      await show('');
      await show('');
    },
    async look() {
      await ward.lead.call('GET', '/api/worklist');
      await ward.lead.call('GET', patient.path);
    },
  };
}

function usage(reading: Reading, cpu: number): Usage {
  return {
    workerRequests: reading.workerRequests,
    // Cloudflare bills twenty socket messages as one request. Here each counts as a whole one.
    objectRequests: total(reading, 'requests', 'alarms', 'socketEvents'),
    teamRequests: (reading.objects.Team?.requests ?? 0) + (reading.objects.Team?.alarms ?? 0),
    wakeUps: reading.objects.Patient?.wakeUps ?? 0,
    rowsRead: total(reading, 'rowsRead'),
    rowsWritten: total(reading, 'rowsWritten'),
    activeMs: total(reading, 'activeMs'),
    cpuMs: cpu,
  };
}

function statementsEach(before: Reading, after: Reading): Reading['statements'] {
  const entries = Object.entries(after.statements).map(([query, counts]) => {
    const each = (count: keyof typeof counts): number =>
      (counts[count] - (before.statements[query]?.[count] ?? 0)) / GROUP;
    return [query, { runs: each('runs'), read: each('read'), written: each('written') }] as const;
  });
  return Object.fromEntries(entries.filter(([, { runs }]) => runs > 0));
}

export async function day(rig: Rig): Promise<Day> {
  const server = await rig.metered();
  const ward = await newWard(server);
  const names = Object.keys(PATIENT_DAY) as Act[];
  const groups = await pooled(names.length, 1, () => pooled(GROUP, 4, () => bedside(rig, ward)));

  // One patient lives a month, which also warms the code up.
  const start = await settled(server);
  const resident = await bedside(rig, ward);
  // A stream ends when its token does.
  const times = { question: 8, change: 1, reconnect: Math.ceil(86_400 / resident.tokenSeconds), look: 1 };
  for (const name of names) await pooled(times[name] * DAYS, 1, resident[name]);
  const end = await settled(server);
  const stored = (name: string, { objects }: Reading): number => objects[name]?.storedBytes ?? 0;
  const storedBytes = {
    patient: stored('Patient', end) - stored('Patient', start),
    team: stored('Team', end) - stored('Team', start),
  };
  await sleep(SLEEP_MS);

  const result: Day = { times, acts: {} as Day['acts'], storedBytes, statements: {} };
  for (const [index, name] of names.entries()) {
    const before = await meter(server);
    const from = usage(before, cpuMs(server));
    // One at a time, so that no object's active time includes waiting for another's turn on the thread.
    for (const acts of groups[index] ?? []) await acts[name]();
    const after = await settled(server);
    const used = usage(after, cpuMs(server));
    for (const count of Object.keys(used) as (keyof Usage)[]) used[count] -= from[count];
    result.acts[name] = mapValues(used, (count) => round(count / GROUP));
    result.statements[name] = statementsEach(before, after);
  }
  return result;
}
