//! Unpacks gzip within a limit.

use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;

use super::{FormatError, limits};
use crate::memory::{Bytes, OverBudget};

pub const MAGIC: [u8; 2] = [0x1f, 0x8b];

/// The most unpacked bytes that are kept before the whole stream is known to be within the limit.
const UNCHECKED_BYTES: u64 = 64 << 20;

/// Unpacks a gzip stream. `room` is the most memory that the packed and unpacked bytes may take together.
pub fn unpack(packed: &[u8], room: Bytes) -> Result<Vec<u8>, FormatError> {
    let damaged =
        |cause| FormatError::new(format!("the gzip stream is damaged or truncated ({cause})"));
    let limit = limits::unpacked_bytes(packed.len() as u64);
    let mut stream = MultiGzDecoder::new(packed).take(limit + 1);
    let mut bytes = Vec::new();
    let on_trust = UNCHECKED_BYTES.min(room.0.saturating_sub(packed.len() as u64));
    stream.by_ref().take(on_trust).read_to_end(&mut bytes).map_err(damaged)?;
    let rest = io::copy(&mut stream, &mut io::sink()).map_err(damaged)?;
    let length = bytes.len() as u64 + rest;
    if length > limit {
        let limit = Bytes(limit);
        return Err(FormatError::new(format!(
            "the gzip stream unpacks to more than the limit of {limit}; unpack it first"
        )));
    }
    if packed.len() as u64 + length > room.0 {
        return Err(OverBudget(room).into());
    }
    if rest > 0 {
        bytes.clear();
        bytes.reserve_exact(length as usize);
        MultiGzDecoder::new(packed).read_to_end(&mut bytes).map_err(damaged)?;
    }
    Ok(bytes)
}
