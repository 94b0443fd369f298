//! The options that a session starts with, which the native program takes as flags.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::base::GameKind;
use crate::engine::Engine;
use crate::protocol::dialects::detect::first_handler;
use crate::protocol::dialects::handler::DialectOptions;
use crate::protocol::{Dialect, Interpreter};
use crate::session::{OptionSpec, Options, Session};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StartOptions {
    protocol: Option<String>,
    game: Option<String>,
    size: Option<usize>,
    #[serde(default)]
    keep_running: bool,
    /// The engine's options, under the names that `set` takes.
    #[serde(flatten)]
    options: Map<String, Value>,
}

pub fn interpreter(json: &[u8]) -> Result<Interpreter, String> {
    let setup: StartOptions = serde_json::from_slice(json).map_err(|error| format!("invalid options: {error}"))?;
    let dialect = |name: &str| Dialect::from_name(name).ok_or_else(|| format!("unknown protocol {name:?}"));
    let dialect = setup.protocol.as_deref().map(dialect).transpose()?;
    let dialect = dialect.or(setup.keep_running.then_some(Dialect::Botzone));
    let kind = setup.game.as_deref().map(GameKind::parse).transpose().map_err(|error| error.to_string())?;
    let (game, options) = (Dialect::first_game(dialect, kind, setup.size)?, options(&setup.options)?);

    let mut engine = Engine::default();
    engine.configure(options.settings).map_err(|error| error.to_string())?;
    let mut session = Session::new(game, engine, options);
    session.reseed();
    let flags = DialectOptions { game: kind, size: setup.size, keep_running: setup.keep_running, ..Default::default() };
    Ok(Interpreter::with_handler(session, first_handler(dialect, flags)).without_files())
}

fn options(values: &Map<String, Value>) -> Result<Options, String> {
    let mut options = Options::default();
    for (name, value) in values {
        let option = OptionSpec::find(name).ok_or_else(|| format!("unknown option {name:?}"))?;
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        (option.set)(&mut options, &text).map_err(|cause| format!("invalid {name}: {cause}"))?;
    }
    Ok(options)
}
