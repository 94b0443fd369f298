//! Commands for options and clocks.

use std::time::Duration;

use crate::engine::{Overtime, TimeControl};
use crate::protocol::call::{self, Call, Reply};
use crate::protocol::failure::{Failure, echo};
use crate::session::{OPTIONS, OptionSpec};

/// The largest integer that GTP allows, 2³¹ − 1.
const MAX_INTEGER: u32 = i32::MAX as u32;

fn option(name: &str) -> Result<&'static OptionSpec, Failure> {
    OptionSpec::find(name).ok_or_else(|| {
        let names: Vec<_> = OPTIONS.iter().map(|option| option.name).collect();
        Failure::new("unknown option", format!("{} is not one of {}", echo(name), names.join(", ")))
    })
}

pub fn set_option(call: &mut Call<'_, '_>, name: &str, value: &str) -> Reply {
    let (option, mut options) = (option(name)?, call.session.options());
    (option.set)(&mut options, value)
        .map_err(|cause| Failure::new("invalid value", format!("{} {}: {cause}", option.name, echo(value))))?;
    call.session.set_options(options)?;
    if option.name == "seed" {
        call.session.reseed();
    }
    Ok(String::new())
}

pub fn set(call: &mut Call<'_, '_>) -> Reply {
    set_option(call, call.words()[0], call.words()[1])
}

pub fn get(call: &mut Call<'_, '_>) -> Reply {
    let options = call.session.options();
    if let Some(name) = call.words().first() {
        return Ok((option(name)?.get)(&options));
    }
    let pairs: Vec<_> = OPTIONS.iter().map(|option| format!("{}={}", option.name, (option.get)(&options))).collect();
    Ok(pairs.join(" "))
}

pub fn komi(call: &mut Call<'_, '_>) -> Reply {
    call::decimal(call.words()[0]).map(|_| String::new())
}

fn seconds(word: &str) -> Result<Duration, Failure> {
    let time = Duration::try_from_secs_f64(call::decimal(word)?).ok();
    time.filter(|time| time.as_secs() <= MAX_INTEGER.into())
        .ok_or_else(|| Failure::syntax(format!("{} is not a time from 0 to {MAX_INTEGER} seconds", echo(word))))
}

pub fn time_settings(call: &mut Call<'_, '_>) -> Reply {
    let words = call.words();
    let (main, period, moves) = (seconds(words[0])?, seconds(words[1])?, call::number(words[2], 0..=MAX_INTEGER)?);
    call.session.set_time_control(match (main.is_zero(), period.is_zero(), moves) {
        (true, true, _) | (_, false, 0) => None,
        (false, true, _) => Some(TimeControl { main, overtime: None }),
        (_, false, _) => Some(TimeControl { main, overtime: Some(Overtime { period, moves }) }),
    });
    Ok(String::new())
}

pub fn time_left(call: &mut Call<'_, '_>) -> Reply {
    let words = call.words();
    let (colour, moves) = (call::colour(words[0])?, call::number(words[2], 0..=MAX_INTEGER)?);
    // A negative time means that the clock has run out. It is set as one move in no time, so that no overtime is
    // counted on.
    let (left, moves) = if call::decimal(words[1])? < 0.0 { (Duration::ZERO, 1) } else { (seconds(words[1])?, moves) };
    call.session.set_time_left(colour, left, moves);
    Ok(String::new())
}
