//! Whole runs of known length between make-believe processors, which step in turns as the real ones
//! do: the CPU for half a millisecond, and a card for a whole batch.

use std::time::Instant;

use super::*;

const TURN_SECONDS: [f64; 2] = [0.5e-3, 5e-3];

struct Processor {
    kind: EngineKind,
    cells: f64,
    speed: f64,
    /// The generations' worth of work in a pass that is not yet finished.
    unfinished: f64,
}

fn turn_seconds(kind: EngineKind) -> f64 {
    TURN_SECONDS[usize::from(kind == EngineKind::Gpu)]
}

impl Racer for Processor {
    fn kind(&self) -> EngineKind {
        self.kind
    }

    fn advance(&mut self, generations: u64, _: Instant) -> Result<u64> {
        self.unfinished += self.speed * turn_seconds(self.kind) / self.cells;
        let taken = self.unfinished as u64 / 12 * 12;
        self.unfinished -= taken as f64;
        Ok(taken.min(generations))
    }

    fn busy_cells(&self) -> u64 {
        self.cells as u64
    }
}

/// Runs what would take the CPU a minute. The card was timed at `recorded` updates a second. Returns
/// who finished, and the seconds that all the stepping took.
fn run(side: f64, cpu: f64, (card, recorded): (f64, f64)) -> (EngineKind, f64) {
    let cells = side * side;
    let make = move |kind, speed| Processor { kind, cells, speed, unfinished: 0.0 };
    let seconds = std::sync::Arc::new(std::sync::Mutex::new(0.0));
    let account = seconds.clone();
    let clock = Clock::new(move |work| {
        *account.lock().unwrap() += turn_seconds(work.engine);
        turn_seconds(work.engine)
    });
    let rivals = Processors {
        card: CardState::Ready(Card {
            speed: CardSpeed { updates_per_second: recorded, generations_per_second: 1e6 },
            copy_to: Box::new(move |_| Ok(make(EngineKind::Gpu, card))),
        }),
        copy_to_cpu: Box::new(move |_| Ok(make(EngineKind::Cpu, cpu))),
        copy_seconds: 0.005 + 0.12e-9 * cells,
        cpu_guess: cpu,
        cpu_best: None,
    };
    let mut race = Race::new(make(EngineKind::Cpu, cpu));
    race.admit(rivals, clock, false);
    let mut remaining = (60.0 * cpu / cells) as u64;
    while remaining > 0 {
        remaining -= race.advance(remaining, Instant::now()).unwrap();
    }
    (race.leader().kind, *seconds.lock().unwrap())
}

#[test]
fn a_fast_card_takes_over_early_on_a_board_of_any_size() {
    for side in [2048.0, 8192.0, 65536.0, 131_072.0] {
        for (cpu, times) in [(100e9, 20.0), (1e12, 20.0), (400e9, 3.0)] {
            let (winner, seconds) = run(side, cpu, (times * cpu, times * cpu));
            assert_eq!(winner, EngineKind::Gpu, "{side}, {cpu}");
            assert!(seconds < 60.0 / times + 1.0 + 2e-10 * side * side, "{side}, {cpu}: {seconds}");
        }
    }
}

#[test]
fn a_slow_card_costs_nothing_if_that_is_known_and_little_if_not() {
    for side in [2048.0, 8192.0, 65536.0] {
        for (recorded, most_seconds) in [(100e9, 60.1), (20e12, 66.0)] {
            let (_, seconds) = run(side, 400e9, (100e9, recorded));
            assert!((59.0..most_seconds).contains(&seconds), "{side}, {recorded}: {seconds}");
        }
    }
}
