//! Submits work so that its loss cannot go unseen.
//!
//! A driver may drop work and report success: wgpu's Metal back end counts a failed command buffer
//! as done. So submissions are numbered. The host uploads the number, the last dispatch adds it to a
//! sum on the device, and each readback brings that sum along. If an upload, a compute pass or the
//! copy was lost, in that submission or in any before it, the sum is not the one that the host has.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::{Gpu, GpuError, Kernel, Shader, shader_text};

/// Where `shaders/receipt.wgsl` keeps the number of the latest submission. The sum comes before it.
const NUMBER_OFFSET: u64 = 4;
pub(super) const SUM_BYTES: u64 = 4;

pub fn receipt_shader() -> Shader {
    Shader { name: "receipt", text: shader_text!("receipt").into() }
}

/// Recorded work that is ready to be submitted.
#[must_use]
pub struct Commands {
    pub(super) encoder: wgpu::CommandEncoder,
    is_signed: bool,
}

impl From<wgpu::CommandEncoder> for Commands {
    fn from(encoder: wgpu::CommandEncoder) -> Self {
        Self { encoder, is_signed: false }
    }
}

#[derive(Default)]
pub(super) struct Submissions {
    /// The count is locked while work is submitted, which keeps the numbers in the order of the queue.
    count: Mutex<SubmissionCount>,
    receipt: OnceLock<Result<Receipt, GpuError>>,
}

#[derive(Default)]
struct SubmissionCount {
    number: u32,
    sum: u32,
}

struct Receipt {
    buffer: wgpu::Buffer,
    kernel: Kernel,
    bindings: wgpu::BindGroup,
}

impl Gpu {
    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Records one compute pass, which `record` fills.
    pub(crate) fn compute(&self, record: impl FnOnce(&mut wgpu::ComputePass)) -> Commands {
        let mut encoder = self.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        record(&mut pass);
        // Each pass is a command buffer of its own, so only a dispatch inside it can prove that it ran.
        self.sign(&mut pass);
        drop(pass);
        Commands { encoder, is_signed: true }
    }

    /// Submits work without waiting for it. The next readback fails if it was lost.
    pub fn submit(&self, commands: impl Into<Commands>) {
        self.submit_with_receipt(commands.into(), None);
    }

    /// Submits work that ends by copying the device's sum to a place in a buffer. Returns what that
    /// sum must be.
    pub(super) fn submit_with_receipt(
        &self,
        Commands { mut encoder, is_signed }: Commands,
        copy_to: Option<(&wgpu::Buffer, u64)>,
    ) -> u32 {
        let Some(receipt) = self.receipt() else { return 0 };
        if !is_signed {
            self.sign(&mut encoder.begin_compute_pass(&Default::default()));
        }
        if let Some((buffer, offset)) = copy_to {
            encoder.copy_buffer_to_buffer(&receipt.buffer, 0, buffer, offset, SUM_BYTES);
        }
        let finished = encoder.finish();
        let mut count = self.lock_submissions();
        let expected = count.add_one();
        self.queue.write_buffer(&receipt.buffer, NUMBER_OFFSET, bytemuck::bytes_of(&count.number));
        self.queue.submit([finished]);
        expected
    }

    /// Configures a surface while submissions are locked out, since one made meanwhile would make that fail.
    pub(crate) fn configure(
        &self,
        surface: &wgpu::Surface,
        configuration: &wgpu::SurfaceConfiguration,
    ) {
        let _exclusive = self.lock_submissions();
        surface.configure(&self.device, configuration);
    }

    /// Behaves as if the driver had dropped a submission, so that tests can check what follows.
    #[doc(hidden)]
    pub fn lose_a_submission(&self) {
        self.lock_submissions().add_one();
    }

    fn lock_submissions(&self) -> MutexGuard<'_, SubmissionCount> {
        self.shared.submissions.count.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn sign(&self, pass: &mut wgpu::ComputePass) {
        if let Some(Receipt { kernel, bindings, .. }) = self.receipt() {
            kernel.run(pass, bindings, (), 1);
        }
    }

    /// Returns the receipt, making it on first use. If it cannot be made, the device has failed, and
    /// [`Self::check`] then says so.
    fn receipt(&self) -> Option<&Receipt> {
        let made = self.shared.submissions.receipt.get_or_init(|| {
            let kernel = self.kernel(&receipt_shader())?;
            let buffer = self.buffer("receipt", 8, wgpu::BufferUsages::empty());
            Ok(Receipt { bindings: kernel.bind(self, &[&buffer]), buffer, kernel })
        });
        made.as_ref().map_err(|error| self.fail(error.clone())).ok()
    }
}

impl SubmissionCount {
    /// Counts a submission, and returns the new sum.
    fn add_one(&mut self) -> u32 {
        self.number = self.number.wrapping_add(1);
        self.sum = self.sum.wrapping_add(self.number);
        self.sum
    }
}
