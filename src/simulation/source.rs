//! Where a board comes from.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;

use super::Error;
use crate::formats::{self, Contents};

/// What the command line calls SOURCE.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Soup,
    Stdin,
    /// A file or, if there is none of that name, an apgcode or a pattern of the library.
    Named(PathBuf),
}

impl<T: Into<PathBuf>> From<T> for Source {
    fn from(text: T) -> Self {
        let path = text.into();
        match path.to_str() {
            Some("soup") => Self::Soup,
            Some("-") => Self::Stdin,
            _ => Self::Named(path),
        }
    }
}

/// A source that has been read, and not yet put on a board.
pub struct Start {
    /// What to call it.
    pub title: String,
    /// `None` for a soup.
    pub contents: Option<Contents>,
}

impl Source {
    pub fn load(&self) -> Result<Start, Error> {
        let (title, stream): (String, Box<dyn BufRead + Send>) = match self {
            Self::Soup => return Ok(Start { title: "soup".into(), contents: None }),
            Self::Stdin => ("standard input".into(), Box::new(BufReader::new(io::stdin()))),
            Self::Named(path) => match File::open(path) {
                Ok(file) => (path.display().to_string(), Box::new(BufReader::new(file))),
                Err(cause) => return Err(Error::Open { path: path.clone(), cause }),
            },
        };
        let contents = formats::read(stream).map_err(|error| error.in_file(&title))?;
        Ok(Start { title, contents: Some(contents) })
    }
}
