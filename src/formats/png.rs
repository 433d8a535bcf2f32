//! How every PNG is packed.

use std::io::{self, Write};

use png::{ColorType, DeflateCompression, Encoder, Filter};

/// Pictures of cells repeat from row to row, and a harder search gains little on them.
pub fn encoder<W: Write>(
    out: W,
    [width, height]: [u32; 2],
    colour: ColorType,
) -> Encoder<'static, W> {
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(colour);
    encoder.set_deflate_compression(DeflateCompression::Level(3));
    encoder.set_filter(Filter::Up);
    encoder
}

/// A whole file, of `samples` in reading order.
pub fn encode(size: [u32; 2], colour: ColorType, samples: &[u8]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut writer = encoder(&mut bytes, size, colour).write_header()?;
    writer.write_image_data(samples)?;
    writer.finish()?;
    Ok(bytes)
}
