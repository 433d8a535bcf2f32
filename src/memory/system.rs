//! How much main memory the system lets this process have.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use super::Bytes;

/// The main memory that this process could take when the system was asked.
#[derive(Clone, Copy, Debug)]
pub struct SystemMemory {
    /// Four fifths of the free memory, and no more than `ceiling`.
    pub spare: Bytes,
    /// The memory that the process's control group and resource limits leave. Beyond this, the process
    /// would be killed or refused memory.
    pub ceiling: Bytes,
}

impl SystemMemory {
    pub fn now() -> Self {
        let (Ok(mut system), Ok(id)) = (System::new(), sysinfo::get_current_pid()) else {
            // If the system cannot be queried, it is assumed to have little memory.
            return Self { spare: Bytes(2 << 30), ceiling: Bytes(u64::MAX) };
        };
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
        let process = system.process(id);
        // A group's page cache counts as used, but is given up when the memory is needed.
        let group = process.and_then(|it| it.cgroup_limits()).or_else(|| system.cgroup_limits());
        let in_group = group.map_or(u64::MAX, |it| it.total_memory.saturating_sub(it.rss) / 5 * 4);
        let mapped = process.map_or(0, |process| process.virtual_memory());
        let ceiling = in_group.min(address_limit().map_or(u64::MAX, |it| usable(it, mapped)));
        // On macOS, what is called available includes what other programs are using.
        let unused = system.total_memory().saturating_sub(system.used_memory());
        let spare = (system.available_memory().min(unused) / 5 * 4).min(ceiling);
        Self { spare: Bytes(spare), ceiling: Bytes(ceiling) }
    }
}

/// Returns the lower of `ulimit -v` and `ulimit -d`, if either is set. Other systems do not enforce them.
fn address_limit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    {
        use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
        let limits = [Resource::RLIMIT_AS, Resource::RLIMIT_DATA].map(getrlimit);
        limits.into_iter().flatten().map(|(soft, _)| soft).filter(|&it| it != RLIM_INFINITY).min()
    }
    #[cfg(not(target_os = "linux"))]
    None
}

/// Returns how much memory can be filled within an address-space `limit`, of which `mapped` is in use.
fn usable(limit: u64, mapped: u64) -> u64 {
    // Each thread maps a stack, and the C library maps a heap for it while there is room.
    const PER_THREAD: u64 = 66 << 20;
    let threads = std::thread::available_parallelism().map_or(1, usize::from) as u64 + 1;
    let left = limit.saturating_sub(mapped);
    // A buffer that grows maps about half as much again as it fills.
    left.saturating_sub(threads * PER_THREAD).max(left / 4) / 5 * 3
}
