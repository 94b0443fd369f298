//! `flipsix.Record`.

use std::path::PathBuf;

use flipsix::record::{Field, Format, Hint, Losses, Reader, Verdict};
use flipsix::{Colour, Outcome};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyType};

use crate::errors::{check_readable, value_error, warn};
use crate::game::Game;
use crate::queries::outcome_name;
use crate::{arguments, record_files};

const FIELDS: [(&str, Field); 10] = [
    ("black", Field::Black),
    ("white", Field::White),
    ("black_rating", Field::BlackRating),
    ("white_rating", Field::WhiteRating),
    ("event", Field::Event),
    ("round", Field::Round),
    ("site", Field::Site),
    ("date", Field::Date),
    ("time", Field::Time),
    ("komi", Field::Komi),
];

/// A game with its players, result and comments. One that was read from SGF keeps its variations too.
///
/// The headers are black, white, black_rating, white_rating, event, round, site, date, time and komi.
#[pyclass(module = "flipsix", eq)]
pub struct Record(pub flipsix::record::Record);

/// Records are equal if their pickles are. What the reader noted or dropped does not count.
impl PartialEq for Record {
    fn eq(&self, other: &Record) -> bool {
        self.sgf().ok() == other.sgf().ok() && FIELDS.iter().all(|&(_, field)| self.0.get(field) == other.0.get(field))
    }
}

impl Record {
    fn sgf(&self) -> PyResult<String> {
        self.0.to_text(Format::Sgf).map(|(text, _)| text).map_err(value_error)
    }
}

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (game, **headers))]
    fn new(game: &Game, headers: Option<&Bound<'_, PyDict>>) -> PyResult<Record> {
        let mut record = Record(flipsix::record::Record::new(game.0.clone()));
        record.set_headers(headers).map(|()| record)
    }

    /// The first game or position in a text, of any format.
    ///
    /// `name` and `size` are for a text that does not tell its own. What had to be guessed is given as a warning.
    #[classmethod]
    #[pyo3(signature = (text, name=None, size=None))]
    fn parse(class: &Bound<'_, PyType>, text: &str, name: Option<&str>, size: Option<i64>) -> PyResult<Record> {
        parse(class.py(), text, arguments::hint(name, size)?).map(Record)
    }

    /// As `parse`, for game `number` of a file, counting from 1.
    #[classmethod]
    #[pyo3(signature = (path, number=1, name=None, size=None))]
    fn load(
        class: &Bound<'_, PyType>,
        path: PathBuf,
        number: i64,
        name: Option<&str>,
        size: Option<i64>,
    ) -> PyResult<Record> {
        let (py, hint) = (class.py(), arguments::hint(name, size)?);
        let number = arguments::within("number", number, 1..=u32::MAX as usize)?;
        check_readable(py, &path)?;
        let record = py.detach(|| Reader::open(&path, hint)?.game(number)).map_err(value_error)?;
        warn_of_guesses(py, record).map(Record)
    }

    /// A copy of the main line. Assigning a game keeps the comments on the moves that it shares with the old one.
    #[getter]
    fn game(&self) -> Game {
        Game(self.0.game().clone())
    }

    #[setter]
    fn set_game(&mut self, game: &Game) {
        self.0 = self.0.with_game(&game.0);
    }

    /// The headers that are set, read-only.
    #[getter]
    fn headers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let headers = PyDict::new(py);
        for (name, field) in FIELDS {
            self.0.get(field).map_or(Ok(()), |text| headers.set_item(name, text))?;
        }
        py.import("types")?.call_method1("MappingProxyType", (headers,))
    }

    /// Sets headers. None clears one.
    #[pyo3(signature = (**headers))]
    fn set_headers(&mut self, headers: Option<&Bound<'_, PyDict>>) -> PyResult<()> {
        let mut changes = Vec::new();
        for (key, value) in headers.into_iter().flatten() {
            let names = || FIELDS.map(|(name, _)| name).join(", ");
            let found = FIELDS.into_iter().find(|(name, _)| key.eq(name).unwrap_or(false));
            let (_, field) =
                found.ok_or_else(|| value_error(format_args!("{key:?} is not a header; use {}", names())))?;
            let text = if value.is_none() { String::new() } else { value.str()?.to_str()?.to_owned() };
            if field == Field::Komi && !text.is_empty() && !text.parse().is_ok_and(f64::is_finite) {
                return Err(value_error(format_args!("komi must be a number, not {text:?}")));
            }
            changes.push((field, text));
        }
        changes.iter().for_each(|(field, text)| self.0.set(*field, text));
        Ok(())
    }

    /// "black", "white" or "draw", as stored or as on the board. None if it is not known. It can be assigned.
    #[getter]
    fn result<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyString>> {
        self.0.verdict().map(|verdict| outcome_name(py, verdict.outcome))
    }

    #[setter]
    fn set_result(&mut self, result: Option<&str>) -> PyResult<()> {
        let read = |text: &str| match Colour::from_name(text) {
            Some(winner) => Ok(Outcome::Win(winner)),
            None if text == "draw" => Ok(Outcome::Draw),
            None => Err(value_error(format_args!("{text:?} is not a result; use black, white, draw or None"))),
        };
        self.0.set_verdict(result.map(read).transpose()?.map(Verdict::plain));
        Ok(())
    }

    /// The winner's lead in discs, if it is known.
    #[getter]
    fn margin(&self) -> Option<f64> {
        self.0.verdict()?.margin
    }

    /// The comment after `plies` moves, passes included. The one after 0 is about the whole game.
    fn comment(&self, plies: i64) -> PyResult<Option<&str>> {
        Ok(self.0.comment(arguments::count("plies", plies)?))
    }

    /// Adds a paragraph to the comment after `plies` moves.
    fn add_comment(&mut self, plies: i64, text: &str) -> PyResult<()> {
        let plies = arguments::within("plies", plies, 0..=self.0.game().moves().len())?;
        self.0.add_comment(plies, text);
        Ok(())
    }

    /// The record as "sgf", "ggf", "pgn", "obf", "transcript" or "championship". A warning names what is not kept.
    #[pyo3(signature = (format="sgf"))]
    fn to_text(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        let names = || Format::ALL.iter().map(|format| format.name()).collect::<Vec<_>>().join(", ");
        let unknown = || value_error(format_args!("{format:?} is not a format; use {}", names()));
        let (text, losses) = self.0.to_text(Format::from_name(format).ok_or_else(unknown)?).map_err(value_error)?;
        warn_of_losses(py, losses).map(|()| text)
    }

    /// As `save_records`, for this record alone.
    #[pyo3(signature = (path, *, force=false))]
    fn save(this: &Bound<'_, Record>, path: PathBuf, force: bool) -> PyResult<()> {
        record_files::save_records(path, this, force)
    }

    fn _repr_svg_(&self) -> String {
        self.0.game().to_svg(0)
    }

    fn __copy__(&self) -> Record {
        Record(self.0.clone())
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Record {
        self.__copy__()
    }

    /// The record as SGF, and then its headers, since SGF cannot hold them all.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        let headers = self.headers(py)?.call_method0("copy")?;
        Ok((py.get_type::<Record>().getattr("parse")?, (self.sgf()?,), headers))
    }

    fn __setstate__(&mut self, headers: &Bound<'_, PyDict>) -> PyResult<()> {
        self.set_headers(Some(headers))
    }

    fn __repr__(&self) -> String {
        let [black, white] = [Field::Black, Field::White].map(|field| self.0.get(field).unwrap_or("?"));
        let game = self.0.game();
        format!("<Record {} {}, {black:?} vs {white:?}, {} moves>", game.kind(), game.size(), game.moves().len())
    }
}

/// A copy of a `Record`, or a record of a `Game`. `None` for anything else.
pub fn of(item: &Bound<'_, PyAny>) -> PyResult<Option<flipsix::record::Record>> {
    if let Ok(game) = item.cast::<Game>() {
        return Ok(Some(flipsix::record::Record::new(game.try_borrow()?.0.clone())));
    }
    item.cast::<Record>().ok().map(|record| Ok(record.try_borrow()?.0.clone())).transpose()
}

pub fn parse(py: Python<'_>, text: &str, hint: Hint) -> PyResult<flipsix::record::Record> {
    warn_of_guesses(py, Reader::from_text(text, hint).game(1).map_err(value_error)?)
}

pub fn warn_of_guesses(py: Python<'_>, record: flipsix::record::Record) -> PyResult<flipsix::record::Record> {
    record.notes().iter().try_for_each(|note| warn(py, note)).map(|()| record)
}

pub fn warn_of_losses(py: Python<'_>, losses: Losses) -> PyResult<()> {
    if losses.is_empty() { Ok(()) } else { warn(py, losses) }
}
