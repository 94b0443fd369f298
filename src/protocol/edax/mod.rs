//! What Edax speaks beside GTP and NBoard's protocol: its console, its table of solved problems,
//! XBoard's protocol and Cassio's.

pub mod cassio;
pub mod console;
mod level;
mod picture;
pub mod problems;
pub mod settings;
mod table;
mod text;
pub mod xboard;

use super::call::Call;
use super::client::Aside;
use crate::game::Game;
use crate::session::TimeControl;
pub use level::Reach;
pub use settings::Settings;

/// The one size that Edax plays.
pub const SIZE: usize = 8;

fn warn(call: &mut Call<'_, '_>, text: &str) {
    call.output.aside(Aside::Warning(&format!("WARNING: {text}")));
}

/// Starts `game` with full clocks. The hash table stays, since scripts set a board before each move.
fn restart(call: &mut Call<'_, '_>, game: Game) {
    call.session.set_game(game);
    call.hosts.console = console::Console::default();
    if let Some(main) = call.hosts.edax.game_time {
        call.session.set_time_control(Some(TimeControl { main, overtime: None }));
    }
}

/// Where Edax reads a GTP command otherwise than flipsix does. The command has succeeded already.
pub(super) fn follow_gtp(call: &mut Call<'_, '_>) {
    let is_zero = |word: &str| word.parse() == Ok(0.0);
    match (call.request.name.as_str(), call.words()) {
        _ if call.hosts.edax.level.is_none() => {}
        // From here on the clock alone ends a search.
        ("time_left", _) => call.hosts.edax.level = Some(level::MAX),
        // Stones without a period mean nothing in GTP. To Edax, the main time is then for each move.
        ("time_settings", [main, period, stones]) if is_zero(period) && !is_zero(stones) => {
            call.hosts.edax.set(call.session, "move-time", main).ok();
        }
        _ => {}
    }
}
