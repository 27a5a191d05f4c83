// The few figures that the manual shows. The terminal has each section's own table, and the JSON has every sample.
import type { Sample } from '../../cli/bench/client.ts';
import { spread } from '../../cli/bench/stats.ts';
import { type Cell, figure, megabytes, table, wordsOf } from '../../cli/bench/table.ts';
import { showBill } from './cost.ts';
import type { Figures } from './results.ts';
import { IDLE_PERIODS } from './sections/streams.ts';

const SYSTEMS = ['unsay', 'floor', 'sdk', 'agents'] as const;

/** Only a run of every section is published, so that all the figures are from one machine. */
export type WholeRun = Required<Figures>;

function corrections({ latency, network }: WholeRun): string {
  const row = (name: string, samples: Record<(typeof SYSTEMS)[number], Sample[]>): Cell[] => [
    name,
    ...SYSTEMS.map((system) => spread(wordsOf(samples[system])).p50),
  ];
  const delayed = Object.entries(network).map(([roundTrip, samples]) => row(`${roundTrip} ms`, samples));
  return table(['round trip (median, in ms)', ...SYSTEMS], [row('none', latency), ...delayed]);
}

function timings({ questions, load, interruption, roster }: WholeRun): string {
  const row = (what: string, samples: number[]): Cell[] => [what, spread(samples).p50, spread(samples).p95];
  return table(
    ['ms', 'median', 'p95'],
    [
      row('A question on the 21-topic plan', questions.realPlan),
      row('A question at 200 topics', questions.many),
      row(
        'The first request after a cold start, a question',
        load.coldStart.map((start) => start.toolCall),
      ),
      row('The first correction after both objects have slept', load.afterHibernation),
      row('A correction to the last of 128 streams', load.fanOut),
      row('A change during a call, until the carrier has the order to interrupt it', interruption),
      row('The first search of 5,000 patients after the team has slept', roster.waking.large),
    ],
  );
}

function growth({ load, roster, idle, aborted, history }: WholeRun): string {
  const tenfold = (request: 'list' | 'search' | 'worklist'): string =>
    (spread(roster[request].large).p50 / spread(roster[request].small).p50).toFixed(2);
  const { heap, wasm } = idle.bytesPerStream;
  const heldAfterAborts = Math.max(...aborted.map((reading) => reading.heap + reading.wasm));
  const longestDump = Math.max(...history.dumps.map((dump) => dump.memory.wasm));
  return [
    `- One team takes ${figure(load.writesPerSecond.manyPatients)} writes a second, each pushed to a listener.`,
    `- At 5,000 patients, against 500, the list takes ${tenfold('list')} times as long, a search ${tenfold('search')} ` +
      `and the worklist ${tenfold('worklist')}.`,
    `- An idle stream holds ${figure((heap + wasm) / 1000)} kB. In ${IDLE_PERIODS} keep-alive periods, 2,000 of them sent ` +
      `${idle.eventsWhileIdle} events to objects.`,
    `- While 16,000 streams are opened and aborted, the isolate holds at most ${megabytes(heldAfterAborts)} MB.`,
    `- Verifying or exporting 10,000 versions takes at most ${megabytes(longestDump)} MB of Wasm memory.`,
  ].join('\n');
}

export function summary(run: WholeRun): Record<string, string> {
  return {
    corrections: corrections(run),
    timings: timings(run),
    growth: growth(run),
    bill: showBill(run.cost, run.idle.keepAliveCpuMs),
  };
}
