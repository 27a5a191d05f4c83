//! Runs seeded histories. History number `i` has the seed `S + i`, and depends on nothing else.

use std::process::ExitCode;
use std::sync::Mutex;
use std::thread;
use std::time::Instant;

use simulation::history::{History, Tally, Trace};
use simulation::server::Server;

const USAGE: &str = "usage: npm run simulate -- --histories N [--seed S] [--seconds T] [--threads C]
A run of one history prints every step, or only those that it needs to break a promise.
--seconds stops a run early.";
const MOST_VIOLATIONS: usize = 100;

#[derive(Default)]
struct Outcome {
    histories: u64,
    failed_seeds: Vec<u64>,
    tally: Tally,
}

struct Options {
    histories: u64,
    seed: u64,
    seconds: u64,
    threads: u64,
}

impl Default for Options {
    fn default() -> Self {
        let threads = thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
        Self { histories: 1_000, seed: 0, seconds: u64::MAX, threads }
    }
}

impl Options {
    fn parse(mut arguments: impl Iterator<Item = String>) -> Option<Self> {
        let mut options = Self::default();
        while let Some(flag) = arguments.next() {
            let (option, least) = match flag.as_str() {
                "--histories" => (&mut options.histories, 1),
                "--seed" => (&mut options.seed, 0),
                "--seconds" => (&mut options.seconds, 1),
                "--threads" => (&mut options.threads, 1),
                _ => return None,
            };
            *option = arguments.next()?.parse().ok().filter(|number| *number >= least)?;
        }
        Some(options)
    }
}

fn simulate(options: &Options) -> Outcome {
    let (outcome, started) = (Mutex::new(Outcome::default()), Instant::now());
    let shared = || outcome.lock().expect("no history runs under the lock");
    let next_seed = || {
        let (mut outcome, seconds) = (shared(), started.elapsed().as_secs());
        let done = outcome.histories;
        if done == options.histories || seconds >= options.seconds || outcome.failed_seeds.len() >= MOST_VIOLATIONS {
            return None;
        }
        if done > 0 && done % 10_000 == 0 {
            eprintln!("{done} histories in {seconds} s");
        }
        outcome.histories += 1;
        Some(options.seed.wrapping_add(done))
    };
    let work = || {
        let (mut server, mut tally) = (Server::new(), Tally::new());
        while let Some(seed) = next_seed() {
            if let Err(violation) = History::from_seed(seed).run(&mut server, &mut tally, Trace::Silent) {
                println!("violation: {}: npm run simulate -- --histories 1 --seed {seed}", violation.kind());
                shared().failed_seeds.push(seed);
            }
        }
        tally.into_iter().for_each(|(what, count)| *shared().tally.entry(what).or_default() += count);
    };
    thread::scope(|scope| (0..options.threads.min(options.histories)).for_each(|_| drop(scope.spawn(work))));
    std::mem::take(&mut shared())
}

fn replay(seed: u64) {
    let (mut server, mut history) = (Server::new(), History::from_seed(seed));
    if let Err(violation) = history.run(&mut server, &mut Tally::new(), Trace::Silent) {
        history = history.shortened(&mut server, &violation);
    }
    if let Err(violation) = history.run(&mut server, &mut Tally::new(), Trace::Printed) {
        println!("{}", violation.0);
    }
}

fn main() -> ExitCode {
    let Some(options) = Options::parse(std::env::args().skip(1)) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    // The judge panics at a broken promise, which is caught and reported with its seed.
    std::panic::set_hook(Box::new(|_| {}));
    let Outcome { histories, failed_seeds, tally } = simulate(&options);
    if options.histories == 1 {
        replay(options.seed);
    } else {
        tally.iter().for_each(|(what, count)| println!("{count:>12}  {what}"));
    }
    println!("histories={histories} violations={}", failed_seeds.len());
    if failed_seeds.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seeded_batch_meets_every_fault_and_breaks_no_promise() {
        let outcome = simulate(&Options { histories: 100, ..Options::default() });
        assert_eq!(outcome.failed_seeds, [0; 0]);
        assert_eq!(outcome.tally.keys().filter(|what| what.starts_with("fault")).count(), 47, "{:#?}", outcome.tally);
    }

    #[test]
    fn a_seed_replays_alike_whatever_ran_before_it() {
        let (mut fresh, mut used) = (Server::new(), Server::new());
        let run = |server: &mut Server, seed| History::from_seed(seed).run(server, &mut Tally::new(), Trace::Silent);
        assert_eq!(run(&mut used, 1), Ok(()));
        let stored = |server: &mut Server| {
            assert_eq!(run(server, 2), Ok(()));
            let audit = "SELECT group_concat(hex(sealed)) FROM audit";
            server.patient.disk.inner().connection.query_row(audit, [], |row| row.get::<_, String>(0)).unwrap()
        };
        assert_eq!(stored(&mut fresh), stored(&mut used));
    }
}
