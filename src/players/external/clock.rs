//! A bot's time, which does not run while the machine keeps it waiting for a core.

use std::time::{Duration, Instant};

use crate::system::Activity;

/// A hard limit on wall time, as a multiple of the time limit, however little CPU the bot gets.
const MOST_STRETCH: u32 = 100;

/// Times one answer by looking at the bot's processes now and then. A bot that is asleep pays for
/// the time that passed, and one that is at work for the CPU time that it got. A quick answer comes
/// before the first look, and so costs nothing to time.
pub(super) struct Clock {
    limit: Duration,
    interval: Duration,
    looked_at: Instant,
    cpu_time_then: Option<Duration>,
    passed: Duration,
    asleep: Duration,
    at_work: Duration,
}

impl Clock {
    pub(super) fn start(limit: Duration) -> Clock {
        Clock {
            limit,
            interval: (limit / 10).clamp(Duration::from_millis(2), Duration::from_millis(50)),
            looked_at: Instant::now(),
            cpu_time_then: None,
            passed: Duration::ZERO,
            asleep: Duration::ZERO,
            at_work: Duration::ZERO,
        }
    }

    /// How long to wait before asking again, or `None` once the time is used up.
    pub(super) fn next_wait(&mut self, look: impl FnOnce() -> Activity) -> Option<Duration> {
        let since = self.looked_at.elapsed();
        if since < self.interval {
            return Some(self.interval - since);
        }
        self.charge(since, look());
        self.looked_at = Instant::now();
        (!self.has_run_out()).then_some(self.interval)
    }

    fn charge(&mut self, since: Duration, activity: Activity) {
        // A longer gap means that the run itself was held up or suspended.
        let since = since.min(2 * self.interval);
        let then = self.cpu_time_then.replace(activity.cpu_time).unwrap_or(activity.cpu_time);
        self.passed += since;
        if activity.wants_a_core {
            self.at_work += activity.cpu_time.saturating_sub(then);
        } else {
            self.asleep += since;
        }
    }

    fn has_run_out(&self) -> bool {
        // User and system time may each be a tick out.
        let used = self.asleep + self.at_work.saturating_sub(2 * Activity::TICK);
        used.clamp(self.passed / MOST_STRETCH, self.passed) >= self.limit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOOK: Duration = Duration::from_millis(50);

    /// The looks until a limit of one second runs out, when each finds `cpu_time` more used.
    fn looks_allowed(since: Duration, wants_a_core: bool, cpu_time: Duration) -> u32 {
        let mut clock = Clock::start(Duration::from_secs(1));
        let runs_out = |look: &u32| {
            clock.charge(since, Activity { wants_a_core, cpu_time: cpu_time * *look });
            clock.has_run_out()
        };
        (1..).find(runs_out).unwrap()
    }

    #[test]
    fn sleeping_and_working_both_use_up_the_limit() {
        assert_eq!(looks_allowed(LOOK, false, Duration::ZERO), 20);
        assert_eq!(looks_allowed(LOOK, true, LOOK), 22);
    }

    #[test]
    fn working_on_many_cores_costs_no_more_than_the_time_that_passed() {
        assert_eq!(looks_allowed(LOOK, true, 8 * LOOK), 20);
    }

    #[test]
    fn waiting_for_a_core_is_free_but_not_for_ever() {
        assert_eq!(looks_allowed(LOOK, true, LOOK / 5), 103);
        assert_eq!(looks_allowed(LOOK, true, Duration::ZERO), 20 * MOST_STRETCH);
    }

    #[test]
    fn a_suspension_of_the_run_does_not_use_up_the_limit() {
        assert_eq!(looks_allowed(Duration::from_secs(3600), false, Duration::ZERO), 10);
    }
}
