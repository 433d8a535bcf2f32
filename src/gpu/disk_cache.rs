//! Keeps compiled pipelines between runs, in the user's cache folder. wgpu can do that on Vulkan;
//! the drivers of Metal and DirectX keep caches of their own.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use sha2::{Digest, Sha256};

use super::Gpu;
use crate::formats::AtomicFile;

/// A file is this line, which holds its version, then the SHA-256 of the data, and then the data.
const HEADER: &[u8] = b"toruslife pipelines 1\n";
/// Nothing is ever taken out of a cache, so one that has grown past this is started afresh.
const MOST_BYTES: usize = 32 << 20;

/// A pipeline cache and the file that it is saved in.
pub struct DiskCache {
    cache: wgpu::PipelineCache,
    path: PathBuf,
    saved_bytes: AtomicUsize,
}

impl DiskCache {
    pub fn open(gpu: &Gpu) -> Option<Self> {
        let name = wgpu::util::pipeline_cache_key(&gpu.adapter.get_info())
            .filter(|_| gpu.device.features().contains(wgpu::Features::PIPELINE_CACHE))?;
        let path = dirs::cache_dir()?.join("toruslife").join(name);
        let file = fs::read(&path).unwrap_or_default();
        let data = verified(&file).filter(|data| data.len() <= MOST_BYTES);
        let descriptor = wgpu::PipelineCacheDescriptor { label: None, data, fallback: true };
        // SAFETY: The data must have come from `get_data`. The checksum shows that it is what `save`
        // wrote, and wgpu itself passes over data from another adapter or driver.
        #[allow(unsafe_code)]
        let cache = gpu.catching(|| unsafe { gpu.device.create_pipeline_cache(&descriptor) });
        Some(Self { cache: cache.ok()?, path, saved_bytes: data.map_or(0, <[u8]>::len).into() })
    }

    pub fn cache(&self) -> &wgpu::PipelineCache {
        &self.cache
    }

    /// Writes the cache if it has grown. A failed write is ignored, as it costs only compile time.
    pub fn save(&self) {
        let Some(data) = self.cache.get_data() else { return };
        if self.saved_bytes.swap(data.len(), Ordering::Relaxed) != data.len() {
            _ = self.path.parent().map(fs::create_dir_all);
            _ = AtomicFile::write(&self.path, &with_checksum(&data));
        }
    }
}

fn with_checksum(data: &[u8]) -> Vec<u8> {
    [HEADER, &Sha256::digest(data), data].concat()
}

fn verified(file: &[u8]) -> Option<&[u8]> {
    let (checksum, data) = file.strip_prefix(HEADER)?.split_at_checked(Sha256::output_size())?;
    (*checksum == *Sha256::digest(data)).then_some(data)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_cache_never_reaches_the_driver() {
        let file = with_checksum(b"pipelines");
        assert_eq!(verified(&file), Some(&b"pipelines"[..]));
        for at in 0..file.len() {
            let mut changed = file.clone();
            changed[at] ^= 1;
            assert_eq!((verified(&changed), verified(&file[..at])), (None, None));
        }
    }
}
