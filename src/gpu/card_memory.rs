//! Asks how much memory a graphics card has, which wgpu's own interface does not tell.

use crate::memory::Bytes;

pub fn of(adapter: &wgpu::Adapter) -> Bytes {
    // Metal's longest buffer is a large share of the card's memory.
    Bytes(vulkan(adapter).or_else(|| directx(adapter)).unwrap_or(adapter.limits().max_buffer_size))
}

#[cfg(any(windows, target_os = "linux", target_os = "android", target_os = "freebsd"))]
#[allow(unsafe_code)]
fn vulkan(adapter: &wgpu::Adapter) -> Option<u64> {
    /// This is `VK_MEMORY_HEAP_DEVICE_LOCAL_BIT`.
    const DEVICE_LOCAL: u32 = 1;
    // SAFETY: Nothing is changed or destroyed, and the device is one of this very instance.
    let memory = unsafe {
        let adapter = adapter.as_hal::<wgpu::hal::api::Vulkan>()?;
        let instance = adapter.shared_instance().raw_instance();
        instance.get_physical_device_memory_properties(adapter.raw_physical_device())
    };
    let heaps = memory.memory_heaps_as_slice().iter();
    heaps.filter(|heap| heap.flags.as_raw() & DEVICE_LOCAL != 0).map(|heap| heap.size).max()
}

#[cfg(not(any(windows, target_os = "linux", target_os = "android", target_os = "freebsd")))]
fn vulkan(_: &wgpu::Adapter) -> Option<u64> {
    None
}

#[cfg(windows)]
#[allow(unsafe_code)]
fn directx(adapter: &wgpu::Adapter) -> Option<u64> {
    // SAFETY: Nothing is changed or destroyed.
    let description = unsafe { adapter.as_hal::<wgpu::hal::api::Dx12>()?.raw_adapter().GetDesc1() };
    Some(description.ok()?.DedicatedVideoMemory as u64)
}

#[cfg(not(windows))]
fn directx(_: &wgpu::Adapter) -> Option<u64> {
    None
}
