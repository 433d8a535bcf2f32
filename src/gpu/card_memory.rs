//! Asks how much memory a graphics card has and how much is free, which wgpu's own interface does not
//! tell.
//!
//! wgpu can refuse allocations beyond the system's budget, but it then counts even a refused upload
//! as the loss of the device. Another program that took memory for a moment would end a long run.

use crate::memory::Bytes;

/// The total and free memory of a graphics card.
#[derive(Clone, Copy)]
pub struct CardMemory {
    pub total: Bytes,
    /// How much more this process can take before the card starts paging to main memory.
    pub free: Option<Bytes>,
}

pub fn of(adapter: &wgpu::Adapter) -> CardMemory {
    // Metal's longest buffer is a large share of the card's memory.
    let guess = || CardMemory { total: Bytes(adapter.limits().max_buffer_size), free: None };
    vulkan(adapter).or_else(|| directx(adapter)).unwrap_or_else(guess)
}

#[cfg(not(target_vendor = "apple"))]
#[allow(unsafe_code)]
fn vulkan(adapter: &wgpu::Adapter) -> Option<CardMemory> {
    use ash::vk;
    // SAFETY: The adapter is only read.
    let adapter = unsafe { adapter.as_hal::<wgpu::hal::api::Vulkan>() }?;
    let (instance, device) = (adapter.shared_instance(), adapter.raw_physical_device());
    // SAFETY: The device is one of this very instance.
    let memory = unsafe { instance.raw_instance().get_physical_device_memory_properties(device) };
    let heaps = memory.memory_heaps_as_slice().iter().enumerate();
    let own = heaps.filter(|(_, heap)| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    let (number, largest) = own.max_by_key(|(_, heap)| heap.size)?;

    let has_budget = instance.instance_api_version() >= vk::API_VERSION_1_1
        && adapter.physical_device_capabilities().supports_extension(ash::ext::memory_budget::NAME);
    let free = has_budget.then(|| {
        let mut budget = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
        let mut query = vk::PhysicalDeviceMemoryProperties2::default().push_next(&mut budget);
        // SAFETY: The instance has this function, and the device has the extension that is asked for.
        unsafe {
            instance.raw_instance().get_physical_device_memory_properties2(device, &mut query)
        };
        Bytes(budget.heap_budget[number].saturating_sub(budget.heap_usage[number]))
    });
    Some(CardMemory { total: Bytes(largest.size), free })
}

#[cfg(target_vendor = "apple")]
fn vulkan(_: &wgpu::Adapter) -> Option<CardMemory> {
    None
}

#[cfg(windows)]
#[allow(unsafe_code)]
fn directx(adapter: &wgpu::Adapter) -> Option<CardMemory> {
    // SAFETY: The adapter is only read.
    let adapter = unsafe { adapter.as_hal::<wgpu::hal::api::Dx12>() }?;
    // SAFETY: This call has no conditions.
    let total = unsafe { adapter.raw_adapter().GetDesc1() }.ok()?.DedicatedVideoMemory;
    // The default group of segments is the card's own.
    let budget = adapter.raw_adapter().query_video_memory_info(Default::default()).ok();
    let free = budget.map(|it| Bytes(it.Budget.saturating_sub(it.CurrentUsage)));
    Some(CardMemory { total: Bytes(total as u64), free })
}

#[cfg(not(windows))]
fn directx(_: &wgpu::Adapter) -> Option<CardMemory> {
    None
}
