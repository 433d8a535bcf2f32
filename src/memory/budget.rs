//! The memory budget that boards, racing engines, forks, threads and checkpoints all share.

use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use super::system::SystemMemory;
use super::{Bytes, heap};

/// The error for a request that does not fit in the budget. It holds the budget's limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this needs more than the memory budget of {0}")]
pub struct OverBudget(pub Bytes);

/// A limit, and a count of what has been reserved under it. Clones share that count.
#[derive(Clone, Debug)]
pub struct Budget {
    limit: Bytes,
    used: Arc<AtomicU64>,
    /// The budget for main memory, if this budget is a graphics adapter's.
    host: Option<Arc<Budget>>,
}

impl Budget {
    /// Makes a budget that shares its count with no other.
    pub fn new(limit: Bytes) -> Self {
        Self { limit, used: Arc::default(), host: None }
    }

    pub fn limit(&self) -> Bytes {
        self.limit
    }

    pub fn available(&self) -> Bytes {
        Bytes(self.limit.0.saturating_sub(self.used.load(Relaxed)))
    }

    /// Returns the budget for main memory that goes with this one, which may be this one itself.
    pub fn host(&self) -> &Self {
        self.host.as_deref().unwrap_or(self)
    }

    pub fn reserve(&self, size: Bytes) -> Result<Reservation, OverBudget> {
        let mut reservation = self.empty_reservation();
        reservation.resize(size).map(|()| reservation)
    }

    pub fn empty_reservation(&self) -> Reservation {
        Reservation { budget: self.clone(), size: Bytes(0) }
    }

    /// Returns the most that a cache may take without a reservation. It is small enough not to matter.
    pub(crate) fn cache_size(&self) -> Bytes {
        Bytes((self.limit.0 / 16).max(1 << 20))
    }
}

/// An amount of memory that counts against a budget until this value is dropped.
#[derive(Debug)]
pub struct Reservation {
    budget: Budget,
    size: Bytes,
}

impl Reservation {
    pub fn size(&self) -> Bytes {
        self.size
    }

    /// Changes the reservation's size. If the budget has no room, it fails and the size is unchanged.
    pub fn resize(&mut self, size: Bytes) -> Result<(), OverBudget> {
        let (Budget { limit, used, .. }, old) = (&self.budget, self.size);
        let after = |used: u64| {
            (used - old.0).checked_add(size.0).filter(|&used| used <= limit.0 || size <= old)
        };
        used.try_update(Relaxed, Relaxed, after).map_err(|_| OverBudget(*limit))?;
        self.note(size);
        Ok(())
    }

    /// Sets the size to that of memory which is already allocated, even if that exceeds the budget.
    pub fn record(&mut self, size: Bytes) {
        self.budget.used.fetch_add(size.0.wrapping_sub(self.size.0), Relaxed);
        self.note(size);
    }

    fn note(&mut self, size: Bytes) {
        match std::mem::replace(&mut self.size, size) {
            old if old > size => heap::note_freed(old.0 - size.0),
            old if old < size => heap::trim_if_freed_exceeds(
                self.budget.available().0.saturating_add(self.budget.cache_size().0),
            ),
            _ => {}
        }
    }

    /// Returns the most that a board may grow to by being stepped. That leaves an eighth of the budget,
    /// so that a board which has outgrown one engine can still be copied to another.
    pub fn room_to_grow(&self) -> Bytes {
        let Budget { limit, used, .. } = &self.budget;
        Bytes((limit.0 - limit.0 / 8).saturating_sub(used.load(Relaxed) - self.size.0))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.record(Bytes(0));
    }
}

/// Bytes that are written to memory, within a budget.
#[derive(Debug)]
pub struct Buffer {
    bytes: Vec<u8>,
    reservation: Reservation,
}

impl Buffer {
    /// Returns a buffer that `write` has filled. The outer error means that the bytes did not fit in the
    /// budget, and the inner error is any other failure of `write`.
    pub fn filled<E>(
        budget: &Budget,
        write: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<Result<Self, E>, OverBudget> {
        let mut buffer = Self { bytes: Vec::new(), reservation: budget.empty_reservation() };
        let outcome = write(&mut buffer);
        if buffer.reservation.size.0 < buffer.bytes.len() as u64 {
            return Err(OverBudget(budget.limit));
        }
        Ok(outcome.map(|()| buffer))
    }
}

impl io::Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.extend_from_slice(bytes);
        self.reservation.resize(Bytes(self.bytes.len() as u64)).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// A source of budgets that share their count of reserved memory, whatever limit each is given. Its
/// clones share the same counts.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    in_main_memory: Arc<AtomicU64>,
    on_a_card: Arc<AtomicU64>,
    /// The system is asked once, since what is reserved later would otherwise count twice.
    system: Arc<OnceLock<SystemMemory>>,
}

impl Ledger {
    /// Makes a budget for main memory. Its limit is `limit`, or the spare memory if that is `None`, and
    /// is never more than the system allows.
    pub fn budget(&self, limit: Option<Bytes>) -> Budget {
        let SystemMemory { spare, ceiling } = *self.system.get_or_init(SystemMemory::now);
        let limit = limit.map_or(spare, |limit| limit.min(ceiling));
        Budget { limit, used: self.in_main_memory.clone(), host: None }
    }

    /// Makes a budget of up to `limit` for a graphics adapter. If the adapter `is_a_card`, the budget
    /// counts the card's own memory; otherwise it shares the count of `host`.
    pub(crate) fn device_budget(&self, limit: Bytes, is_a_card: bool, host: Budget) -> Budget {
        let (limit, used) = match is_a_card {
            true => (limit, self.on_a_card.clone()),
            false => (limit.min(host.limit), host.used.clone()),
        };
        Budget { limit, used, host: Some(host.into()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reservations_share_a_budget_and_give_it_back() {
        let budget = Budget::new(Bytes(800));
        let mut first = budget.reserve(Bytes(500)).unwrap();
        assert_eq!(budget.clone().reserve(Bytes(301)).unwrap_err(), OverBudget(Bytes(800)));
        let second = budget.reserve(Bytes(150)).unwrap();
        assert_eq!((first.room_to_grow(), budget.available()), (Bytes(550), Bytes(150)));
        assert!(first.resize(Bytes(u64::MAX)).is_err());
        first.record(Bytes(2000));
        assert_eq!((first.resize(Bytes(1000)), budget.available()), (Ok(()), Bytes(0)));
        drop((first, second));
        assert_eq!(budget.available(), Bytes(800));
    }
}
