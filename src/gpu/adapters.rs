//! Finding the graphics adapters and choosing one.

use serde::Serialize;
use sysinfo::System;
use wgpu::DeviceType;

use super::GpuError;
use crate::memory::{Budget, Bytes, Ledger};

/// An instance for Vulkan, Metal and DirectX 12. `WGPU_BACKEND` narrows the choice.
pub fn instance() -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // wgpu would check each indirect dispatch with a dispatch of its own. Ours are bounded by the
    // size of a slice, which is cut to the device's limit.
    descriptor.flags = wgpu::InstanceFlags::empty();
    wgpu::Instance::new(descriptor.with_env())
}

/// The adapters that can run our shaders, likeliest to be fast first.
pub fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| adapter.features().contains(super::FEATURES));
    adapters.sort_by_key(|adapter| AdapterClass::of(&adapter.get_info()));
    adapters
}

/// The adapter with the given number or with `choice` in its name; with no choice, the first. It
/// must be able to draw to `surface`, if there is one.
pub fn find_adapter(
    instance: &wgpu::Instance,
    choice: Option<&str>,
    surface: Option<&wgpu::Surface>,
) -> Result<wgpu::Adapter, GpuError> {
    let usable =
        |adapter: &wgpu::Adapter| surface.is_none_or(|it| adapter.is_surface_supported(it));
    let adapters = adapters(instance);
    let count = adapters.len();
    let matches = |number: usize, adapter: &wgpu::Adapter| {
        let Some(choice) = choice else { return true };
        match choice.parse::<usize>() {
            Ok(chosen) if chosen < count => chosen == number,
            Ok(0..=9) => false,
            _ => adapter.get_info().name.to_lowercase().contains(&choice.to_lowercase()),
        }
    };
    let found =
        adapters.into_iter().enumerate().find(|(n, each)| matches(*n, each) && usable(each));
    found.map(|(_, adapter)| adapter).ok_or_else(|| match choice {
        Some(choice) if count > 0 => GpuError::NoSuchAdapter(choice.to_owned()),
        _ => GpuError::NoAdapter,
    })
}

/// The kind of processor behind an adapter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AdapterClass {
    Discrete,
    Integrated,
    /// The CPU, imitating a GPU.
    Software,
}

impl AdapterClass {
    fn of(info: &wgpu::AdapterInfo) -> Self {
        match info.device_type {
            DeviceType::DiscreteGpu => Self::Discrete,
            DeviceType::IntegratedGpu | DeviceType::VirtualGpu | DeviceType::Other => {
                Self::Integrated
            }
            DeviceType::Cpu => Self::Software,
        }
    }
}

/// What users are told about an adapter.
#[derive(Clone, Debug, Serialize)]
pub struct AdapterFacts {
    pub name: String,
    pub class: AdapterClass,
    pub backend: String,
    pub driver: String,
    /// The PCI vendor number.
    pub vendor: u32,
    pub max_texture_side: u32,
    /// The bytes that the adapter says are its own. They count only for a discrete card.
    pub memory: u64,
}

impl AdapterFacts {
    pub fn of(adapter: &wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        Self {
            class: AdapterClass::of(&info),
            backend: info.backend.to_string(),
            driver: match info.backend {
                // Metal names no driver, because that comes with the system.
                wgpu::Backend::Metal => System::long_os_version().unwrap_or_default(),
                _ => format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
            },
            vendor: info.vendor,
            max_texture_side: adapter.limits().max_texture_dimension_2d,
            memory: super::card_memory::of(adapter).total.0,
            name: info.name,
        }
    }

    /// The name, marked if the adapter is not real hardware.
    pub fn label(&self) -> String {
        match self.class {
            AdapterClass::Software => format!("{} [software]", self.name),
            _ => self.name.clone(),
        }
    }

    /// Returns the most memory that the adapter's boards may take. What other programs hold on a card
    /// is checked at each allocation. A software adapter that takes too much has its process killed
    /// instead of being refused.
    pub fn memory_budget(&self) -> Bytes {
        self.budget(&Ledger::default(), None).limit()
    }

    /// A budget of `limit`, or else the usual one. Any adapter but a card draws on main memory.
    pub fn budget(&self, ledger: &Ledger, limit: Option<Bytes>) -> Budget {
        let host = ledger.budget(limit);
        let usual = match self.class {
            AdapterClass::Discrete => Bytes(self.memory.saturating_sub(super::HEADROOM)),
            AdapterClass::Integrated => Bytes(host.limit().0 / 2),
            AdapterClass::Software => host.limit(),
        };
        ledger.device_budget(limit.unwrap_or(usual), self.class == AdapterClass::Discrete, host)
    }
}
