//! Snapshots: our own format, for boards too big for text. It is written and read as a stream, in
//! constant memory. `docs/formats.md` gives the layout.

use std::io::{self, Read, Write};

use lz4_flex::frame::FrameEncoder;
use serde::{Deserialize, Serialize};

use super::enclosed::Enclosed;
use super::frame::{self, Container, damaged, take};
use super::{CellWriter, FormatError};
use crate::geometry::Rect;
use crate::pattern::{Generation, Header, StateWord, States, StatesBuilder, Word};
use crate::rule::Rulestring;

/// The most words in a span, which is a stretch of consecutive words in one row.
const SPAN_WORDS: usize = 1 << 16;
/// A gap of up to this many empty words costs less than starting another span.
const BRIDGED_WORDS: i64 = 8;
/// About how many words [`Reader::stream`] hands over at a time.
const BATCH_WORDS: usize = 1 << 17;

#[derive(Default, Serialize, Deserialize)]
struct Record {
    name: Option<String>,
    comments: Vec<String>,
    rule: String,
    generation: u128,
    /// The x, y, width and height of the box around the live cells.
    bounds: [i64; 4],
    /// Version 3 has the number of words for every 64 cells, and the text of a rule that is not built in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    digits: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule_file: Option<String>,
}

/// A writer of Life snapshots.
pub struct Writer<W: Write> {
    out: FrameEncoder<W>,
    /// The first cell of the open span.
    start: (i64, i64),
    /// For every 64 cells, a word for each of the `digits` of a state.
    span: Vec<u64>,
    digits: usize,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W, header: &Header, bounds: Rect) -> io::Result<Self> {
        let table = header.rule.table().filter(|table| !table.is_built_in());
        let record = Record {
            name: header.name.clone(),
            comments: header.comments.clone(),
            rule: header.rulestring().to_string(),
            generation: header.generation.0,
            digits: header.rule.two_state().is_none().then(|| header.rule.digits()),
            rule_file: table.and_then(|table| table.text()).map(str::to_owned),
            ..Record::default()
        };
        Self::begin(out, record, bounds)
    }

    /// Starts a snapshot that says nothing of its cells but how many `digits` they have.
    pub fn of_cells_alone(out: W, digits: usize) -> io::Result<Self> {
        let record = Record {
            rule: Rulestring::default().to_string(),
            digits: Some(digits),
            ..Record::default()
        };
        Self::begin(out, record, Rect::EVERYWHERE)
    }

    fn begin(out: W, record: Record, Rect { x, y, width, height }: Rect) -> io::Result<Self> {
        let (version, digits) =
            record.digits.map_or((frame::LIFE, 1), |digits| (frame::STATES, digits));
        let out = frame::begin(out, version, &Record { bounds: [x, y, width, height], ..record })?;
        Ok(Self { out, start: (0, 0), span: Vec::new(), digits })
    }

    fn end_span(&mut self) -> io::Result<()> {
        if !self.span.is_empty() {
            self.out.write_all(&((self.span.len() / self.digits) as u32).to_le_bytes())?;
            self.out.write_all(&self.start.0.to_le_bytes())?;
            self.out.write_all(&self.start.1.to_le_bytes())?;
            self.span.iter_mut().for_each(|word| *word = word.to_le());
            self.out.write_all(bytemuck::cast_slice(&self.span))?;
            self.span.clear();
        }
        Ok(())
    }

    /// Adds the digits of 64 cells to the open span, or starts another.
    #[inline(always)]
    fn add(&mut self, x: i64, y: i64, digits: &[u64]) -> io::Result<()> {
        let (mut index, each) = (((x & !63) - self.start.0) >> 6, digits.len());
        let reach = 0..((self.span.len() / each) as i64 + BRIDGED_WORDS).min(SPAN_WORDS as i64 - 1);
        if y != self.start.1 || !reach.contains(&index) || self.span.is_empty() {
            self.end_span()?;
            (self.start, index) = ((x & !63, y), 0);
        }
        let first = index as usize * each;
        while self.span.len() < first + 2 * each {
            self.span.push(0);
        }
        for (at, &bits) in (first..).zip(digits) {
            let [low, high] = Word { x, y, bits }.aligned();
            self.span[at] |= low.bits;
            self.span[at + each] |= high.bits;
        }
        Ok(())
    }
}

impl<W: Write> CellWriter for Writer<W> {
    fn write(&mut self, words: &[Word]) -> io::Result<()> {
        match self.digits {
            1 => words.iter().try_for_each(|word| self.add(word.x, word.y, &[word.bits])),
            _ => words.iter().try_for_each(|&word| self.write_states(&[StateWord::of(word, 1)])),
        }
    }

    fn write_states(&mut self, words: &[StateWord]) -> io::Result<()> {
        words.iter().try_for_each(|word| self.add(word.x, word.y, &word.digits[..self.digits]))
    }

    fn finish(&mut self) -> io::Result<()> {
        self.end_span()?;
        self.out.write_all(&0u32.to_le_bytes())?;
        Ok(self.out.try_finish()?)
    }
}

/// A snapshot whose cells are still to be read.
pub struct Reader {
    pub header: Header,
    /// The box around the stored cells, which are those that the board itself holds, even under a B0 rule.
    pub bounds: Rect,
    frame: Container,
    digits: usize,
    has_ended: bool,
}

impl Reader {
    pub(crate) fn new(frame: Container) -> Result<Self, FormatError> {
        let record: Record = frame.record()?;
        let name = record.rule.split(':').next().unwrap_or_default();
        let files = Vec::from_iter(record.rule_file.as_deref().map(|text| (name, text)));
        let enclosed = Enclosed { files, others: None, holder: "the snapshot" };
        let Rulestring { rule, topology, .. } =
            Rulestring::read(&record.rule, Some(&enclosed)).map_err(damaged)?;
        let digits = record.digits.unwrap_or(1);
        let ([x, y, width, height], generation) = (record.bounds, Generation(record.generation));
        let is_sane =
            record.bounds.iter().all(|n| n.unsigned_abs() <= Rect::EVERYWHERE.width as u64);
        let bounds = Rect { x, y, width, height };
        if !is_sane
            || !(1..=8).contains(&digits)
            || record.digits.is_some() != (frame.version == frame::STATES)
            || !topology.bounds().contains(bounds)
            || generation > Generation::LIMIT
        {
            return Err(damaged("its header is out of range"));
        }
        let Record { name, comments, .. } = record;
        let header = Header { name, comments, rule, topology, generation, ..Header::default() };
        Ok(Self { header, bounds, frame, digits, has_ended: false })
    }

    /// Passes the cells to `take` in batches, while another thread unpacks the next batch. The file is
    /// known to be undamaged only once the last batch has been read.
    pub fn stream<E>(
        mut self,
        take: impl FnMut(Result<States, FormatError>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (send, batches) = std::sync::mpsc::sync_channel(1);
        std::thread::scope(|scope| {
            scope.spawn(move || {
                std::iter::from_fn(|| self.next_cells().transpose())
                    .try_for_each(|batch| send.send(batch))
            });
            batches.into_iter().try_for_each(take)
        })
    }

    fn next_cells(&mut self) -> Result<Option<States>, FormatError> {
        if self.has_ended {
            return Ok(None);
        }
        let (mut cells, mut words, mut span) = (StatesBuilder::default(), 0, Vec::new());
        while words < BATCH_WORDS {
            let count = u32::from_le_bytes(take(&mut self.frame.stream)?) as usize;
            if count == 0 {
                self.has_ended = true;
                return self.frame.end().map(|()| Some(cells.finish()));
            }
            let [x, y] = [take(&mut self.frame.stream)?, take(&mut self.frame.stream)?]
                .map(i64::from_le_bytes);
            let starts = self.bounds.x - 127..self.bounds.right();
            if count > SPAN_WORDS || !starts.contains(&x) || !self.bounds.rows().contains(&y) {
                return Err(damaged("a span is out of range"));
            }
            span.resize(count * self.digits, 0u64);
            self.frame.stream.read_exact(bytemuck::cast_slice_mut(&mut span)).map_err(damaged)?;
            for k in 0..self.digits {
                let row = (x..).step_by(64).zip(span[k..].iter().step_by(self.digits));
                let row = row.map(|(x, &bits)| Word { x, y, bits: u64::from_le(bits) });
                cells.digit(k).extend(row.map(|word| word.clipped(self.bounds.columns())));
            }
            words += count;
        }
        Ok(Some(cells.finish()))
    }
}
