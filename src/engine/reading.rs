//! What any engine of many states can work out by reading its cells.

use super::{Engine, Result, StateSink, Survey, Tint, WordSink};
use crate::geometry::{Point, Rect};
use crate::pattern::digest::DigestSum;
use crate::pattern::{StateWord, Word, low_bits};
use crate::rule::{Appearance, LiveStates};
use crate::view::View;

/// A view of a busy board reads about this many cells, and takes a sample of the rows of any more.
const SHADED_CELLS: u128 = 1 << 25;

/// Turns a sink of states into one of live cells, which it puts in state 1.
pub fn as_states(sink: &mut StateSink) -> impl FnMut(&[Word]) -> Result<()> {
    |words| {
        words.chunks(1 << 10).try_for_each(|words| {
            sink(&Vec::from_iter(words.iter().map(|&word| StateWord::of(word, 1))))
        })
    }
}

/// Implements [`Engine::read`].
pub fn live_cells(engine: &mut dyn Engine, region: Rect, sink: &mut WordSink) -> Result<()> {
    let live = engine.rule().live_states();
    engine.read_states(region, &mut |words| {
        sink(&Vec::from_iter(words.iter().map(|it| it.live(live)).filter(|it| it.bits != 0)))
    })
}

/// Implements [`Engine::population`].
pub fn population(engine: &mut dyn Engine) -> Result<u128> {
    let live = engine.rule().live_states();
    let counts = (0..=255).zip(engine.state_counts()?);
    Ok(counts.filter(|&(state, _)| live.contains(state)).map(|(_, count)| count).sum())
}

/// Implements [`Engine::survey`].
pub fn survey(engine: &mut dyn Engine) -> Result<Survey> {
    let (mut whole, mut digest) = (Survey::default(), DigestSum::default());
    let live = engine.rule().live_states();
    engine.read_states(Rect::EVERYWHERE, &mut |words| {
        for (word, cells) in words.iter().map(|it| (it, it.live(live))).filter(|it| it.1.bits != 0)
        {
            let (population, bounds) = (cells.bits.count_ones().into(), Some(cells.bounds()));
            whole = whole.join(Survey { population, bounds, ..Survey::default() });
            let digits =
                if live == LiveStates::AllButEmpty { &word.digits[..] } else { &[cells.bits] };
            digest.add(Point::new(word.x, word.y), digits);
        }
        Ok(())
    })?;
    Ok(Survey { digest: digest.total(), ..whole })
}

/// Implements [`Engine::densities`].
pub fn densities(engine: &mut dyn Engine, view: &View) -> Result<Vec<f32>> {
    Ok(engine.tints(view)?.into_iter().map(Tint::density).collect())
}

/// Implements [`Engine::tints`].
pub fn tints(engine: &mut (impl Engine + ?Sized), view: &View) -> Result<Vec<Tint>> {
    let mut tints = vec![Tint::default(); view.blocks.area() as usize];
    let Some(occupied) = engine.bounds()? else { return Ok(tints) };
    let (topology, palette, side) =
        (engine.topology(), Tint::palette(engine.rule()), 1i64 << view.level);
    let (anchor, board) = (topology.anchor(), topology.bounds());
    // A thin pattern is read whole, because a sample could miss a part of it.
    let is_busy = engine.state_counts()?.iter().sum::<u128>()
        > (occupied.area() / 256).max(SHADED_CELLS / 16);
    // Copies of one part of a torus are worked out once.
    let spans = Vec::from_iter(view.spans(topology));
    let mut parts = Vec::from_iter(spans.iter().map(|span| span.blocks));
    parts.sort_by_key(|blocks| std::cmp::Reverse(blocks.area()));
    let mut done: Vec<(Rect, Vec<Tint>)> = Vec::new();
    for blocks in parts {
        if done.iter().any(|(larger, _)| larger.contains(blocks)) {
            continue;
        }
        let whole = view.cells(blocks).moved(anchor);
        let mut sums = vec![Tint::default(); blocks.area() as usize];
        let region = whole.intersection(occupied).unwrap_or_default();
        let stride = if is_busy {
            (region.area().div_ceil(SHADED_CELLS) as u64).next_power_of_two() as i64
        } else {
            1
        };
        let stride = stride.min(side);
        let add = &mut |words: &[StateWord]| {
            for word in words.iter().map(|word| word.moved(-whole.corner())) {
                let row = &mut sums[((word.y >> view.level) * blocks.width) as usize..];
                for (state, Word { x, mut bits, .. }) in word.by_state() {
                    while bits != 0 {
                        let block = (x + i64::from(bits.trailing_zeros())) >> view.level;
                        let part = bits & low_bits((block + 1) * side - x);
                        row[block as usize] = row[block as usize]
                            + palette[usize::from(state)] * part.count_ones() as f32;
                        bits ^= part;
                    }
                }
            }
            Ok(())
        };
        if stride == 1 {
            engine.read_states(region, add)?;
        } else {
            let first = whole.y + (region.y - whole.y + stride - 1) / stride * stride;
            for y in (first..region.bottom()).step_by(stride as usize) {
                engine.read_states(Rect { y, height: 1, ..region }, add)?;
            }
        }
        // A block at the board's edge may be cut short.
        for (sum, block) in sums.iter_mut().zip(blocks.points()).filter(|it| it.0.density() > 0.0) {
            let cells = view
                .cells(Rect::of_cell(block))
                .moved(anchor)
                .intersection(board)
                .unwrap_or_default();
            *sum =
                *sum * (cells.width as f32 * ((cells.height + stride - 1) / stride) as f32).recip();
        }
        done.push((blocks, sums));
    }
    for span in spans {
        let (blocks, sums) =
            done.iter().find(|it| it.0.contains(span.blocks)).expect("every part is done");
        for block in span.blocks.points() {
            let Point { x, y } = block - blocks.corner();
            tints[view.index_of(&span, block)] = sums[(y * blocks.width + x) as usize];
        }
    }
    Ok(tints)
}

/// Returns the texels of a view whose blocks are single cells.
pub fn state_texels(
    engine: &mut (impl Engine + ?Sized),
    view: &View,
    appearance: &Appearance,
) -> Result<Vec<u32>> {
    let (topology, mut texels) = (engine.topology(), vec![0; view.blocks.area() as usize]);
    for span in view.spans(topology) {
        engine.read_states(span.blocks.moved(topology.anchor()), &mut |words| {
            for (state, word) in
                words.iter().flat_map(|word| word.moved(-topology.anchor()).by_state())
            {
                let [r, g, b] =
                    appearance.colours.get(usize::from(state)).copied().unwrap_or_default();
                let texel = u32::from_le_bytes([r, g, b, state]);
                word.points().for_each(|cell| texels[view.index_of(&span, cell)] = texel);
            }
            Ok(())
        })?;
    }
    Ok(texels)
}
