//! Unpacks gzip within a limit.

use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;

use super::{FormatError, limits};
use crate::memory::Bytes;

pub const MAGIC: [u8; 2] = [0x1f, 0x8b];

/// What is kept in memory before the whole is known to be within the limit.
const ON_TRUST: u64 = 64 << 20;

pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, FormatError> {
    let damaged =
        |cause| FormatError::new(format!("the gzip stream is damaged or truncated ({cause})"));
    let limit = limits::unpacked_bytes(packed.len() as u64);
    let mut stream = MultiGzDecoder::new(packed).take(limit + 1);
    let mut bytes = Vec::new();
    stream.by_ref().take(ON_TRUST).read_to_end(&mut bytes).map_err(damaged)?;
    let rest = io::copy(&mut stream, &mut io::sink()).map_err(damaged)?;
    if ON_TRUST + rest > limit {
        let limit = Bytes(limit);
        return Err(FormatError::new(format!(
            "the gzip stream unpacks to more than the limit of {limit}; unpack it first"
        )));
    }
    if rest > 0 {
        bytes.clear();
        bytes.reserve_exact((ON_TRUST + rest) as usize);
        MultiGzDecoder::new(packed).read_to_end(&mut bytes).map_err(damaged)?;
    }
    Ok(bytes)
}
