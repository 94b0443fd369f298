//! The commands of the `native`, `gtp` and `gogui` dialects. One table gives their names, their
//! arguments, their help and their code.

mod board;
pub(super) mod book;
mod collection;
mod explorer;
mod files;
mod filter;
mod gogui;
pub mod json;
mod marks;
mod openings;
pub mod position;
mod problem;
mod random_opening;
pub mod review;
mod search;
mod settings;
mod summary;
pub mod tree;

use super::call::{Call, Reply};
use super::failure::Failure;
use super::parse::Request;
use crate::system::process;

struct CommandSpec {
    /// The name, then the arguments: optional ones in brackets. One that ends in `...`, or a
    /// `FILE`, may take several words.
    usage: &'static str,
    run: fn(&mut Call<'_, '_>) -> Reply,
    summary: &'static str,
}

const fn command(usage: &'static str, run: fn(&mut Call<'_, '_>) -> Reply, summary: &'static str) -> CommandSpec {
    CommandSpec { usage, run, summary }
}

#[rustfmt::skip]
const COMMANDS: &[CommandSpec] = &[
    command("newgame GAME [SIZE]", board::newgame, "Start a game of reversi or connect6"),
    command("play [COLOUR] MOVE...", board::play, "Play all of these moves, or none"),
    command("undo", board::undo, "Take back one disc, stone or pass"),
    command("showboard", board::showboard, "Draw the board"),
    command("legal_moves", board::legal_moves, "List the legal moves"),
    command("status", board::status, "Give the game, size, turn, counts and result"),
    command("setboard CELLS [SIDE...]", board::setboard, "Set a position from X (Black), O (White) and -"),
    command("getboard", position::getboard, "Give the position as setboard takes it"),
    command("history", position::history, "List the moves so far"),
    command("threats", position::threats, "List the Connect6 lines that one turn would complete"),
    command("opening [NAME...]", openings::opening, "Name the opening, or start a game with the one of this name"),
    command("openings", openings::openings, "List the named openings"),
    command("book", book::book, "List the book's moves"),
    command("book_open FILE", book::open, "Play from this book, and keep changes in it"),
    command("book_close", book::close, "Go back to the built-in book"),
    command("book_info", book::info, "Give the size and the file of your own book"),
    command("book_add [FILE]", book::add, "Add this game, or a file's games, to your own book"),
    command("book_grow POSITIONS [COLOUR]", book::grow, "Add positions along the best lines from here"),
    command("book_merge FILE", book::merge, "Add another book to your own"),
    command("book_prune PLIES [DISCS]", book::prune, "Drop longer lines, and those that give away more"),
    command("book_save FILE", book::save, "Write your own book in the format that the extension names"),
    command("genmove [COLOUR]", search::genmove, "Choose a move and play it"),
    command("reg_genmove [COLOUR]", search::reg_genmove, "Choose a move without playing it"),
    command("analyze [N]", search::analyze, "Score the best N moves, or all"),
    command("analyze_stream [N]", search::analyze_stream, "Keep scoring the best N moves until the next line of input"),
    command("solve [FILE]", search::solve, "Find the exact Reversi score, or a Connect6 win and its proof"),
    command("review [PRESCRIBED]", review::review, "Judge every turn of the game"),
    command("review_turn", review::review_turn, "Judge the last turn"),
    command("problem [TURNS] [COLOUR]", problem::problem, "Find this Connect6 game's first forced win"),
    command("random_opening [MOVES]", random_opening::random_opening, "Draw an opening that leaves the game level"),
    command("perft DEPTH", search::perft, "Count the positions DEPTH moves ahead"),
    command("stop", acknowledge, "End the searches sent before this line"),
    command("set NAME VALUE", settings::set, "Change an option"),
    command("get [NAME]", settings::get, "Give one option, or all"),
    command("time_settings MAIN PERIOD MOVES", settings::time_settings, "Start the clocks, in seconds"),
    command("time_left COLOUR SECONDS MOVES", settings::time_left, "Correct one side's clock"),
    command("load FILE [K]", files::load, "Read game K of a record file"),
    command("save FILE", files::save, "Write the game in the format that the extension names"),
    command("loadsgf FILE [MOVE]", files::loadsgf, "Read a record up to just before a move"),
    command("printsgf [FILE]", files::printsgf, "Give the game as SGF, or write that to a file"),
    command("export FORMAT", tree::export, "Give the game as the text of a record file"),
    command("gettree", tree::gettree, "Give the game and its variations as JSON"),
    command("settree", tree::settree, "Take the game and its variations from uploaded JSON"),
    command("upload [NAME] [BASE64]", collection::upload, "Add bytes to a file in memory, or drop all such files"),
    command("open [GAME] [SIZE] [COORDINATES]", collection::open, "Read the games of the uploaded files"),
    command("games [FIRST] [WORD...]", collection::games, "List the games of the collection"),
    command("pick K", collection::pick, "Take game K of the collection"),
    command("database [FILE]", explorer::database, "Add a file, or the uploaded ones, to the explorer"),
    command("database_collection", explorer::database_collection, "Add the collection's games to the explorer"),
    command("databases", explorer::databases, "List the explorer's files"),
    command("clear_database", explorer::clear_database, "Empty the explorer"),
    command("explore [KEY=VALUE...] [PLAYER...]", explorer::explore, "Tell what the explorer's games played here"),
    command("explore_pick K", explorer::explore_pick, "Take the explorer's game K, turned to match the board"),
    command("help [COMMAND]", help, "Describe one command, or all"),
    command("quit", quit, "End the process"),
    command("protocol_version", |_| Ok("2".into()), "Give the version of GTP"),
    command("name", |_| Ok(env!("CARGO_PKG_NAME").into()), "Give the engine's name"),
    command("version", |_| Ok(env!("CARGO_PKG_VERSION").into()), "Give the engine's version"),
    command("known_command COMMAND", known_command, "Tell whether a command exists"),
    command("list_commands", list_commands, "List the commands"),
    command("cputime", cputime, "Give the CPU seconds used so far"),
    command("list_games", |_| Ok("Othello\nConnect6".into()), "List the games"),
    command("set_game GAME", board::set_game, "Change to an empty board of this game"),
    command("boardsize SIZE", board::boardsize, "Start the same game on another size"),
    command("clear_board", board::clear_board, "Start the same game again"),
    command("komi NUMBER", settings::komi, "Accepted and ignored"),
    command("final_score", board::final_score, "Give the result of a finished game"),
    command("gogui-interrupt", acknowledge, "Tell GoGui that # interrupt ends a search"),
    command("gogui-rules_game_id", gogui::game_id, "Give the game's name"),
    command("gogui-rules_board_size", gogui::board_size, "Give the board size"),
    command("gogui-rules_board", gogui::board, "Give the cells as GoGui draws them"),
    command("gogui-rules_side_to_move", gogui::side_to_move, "Give the side to move"),
    command("gogui-rules_legal_moves", gogui::legal_moves, "List the legal moves as GoGui spells them"),
    command("gogui-rules_final_result", gogui::final_result, "Give the result in words"),
    command("gogui-analyze_commands", gogui::analyze_commands, "List the entries of GoGui's analysis window"),
    command("gogui-scores", gogui::scores, "Label the moves with their scores"),
    command("gogui-best_line", gogui::best_line, "Draw the best line"),
    command("gogui-threats", gogui::threats, "Mark the cells that complete a Connect6 line"),
    command("gogui-params [NAME] [VALUE]", gogui::params, "List the options for GoGui's dialog, or change one"),
];

impl CommandSpec {
    fn find(name: &str) -> Option<&'static CommandSpec> {
        COMMANDS.iter().find(|command| command.name().eq_ignore_ascii_case(name))
    }

    fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or(self.usage)
    }

    /// Whether the usage allows `count` arguments.
    fn takes(&self, count: usize) -> bool {
        let arguments = self.usage.split(' ').skip(1);
        let required = arguments.clone().filter(|argument| !argument.starts_with('[')).count();
        count >= required && (count <= arguments.count() || self.usage.contains("...") || self.usage.contains("FILE"))
    }
}

/// Whether the request's arguments name a file.
pub fn names_file(request: &Request<'_>) -> bool {
    !request.words.is_empty() && CommandSpec::find(&request.name).is_some_and(|command| command.usage.contains("FILE"))
}

/// Runs the call's command, and replies if it succeeds.
pub fn answer(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    if names_file(call.request) {
        call.require_files()?;
    }
    let command = CommandSpec::find(&call.request.name).ok_or_else(|| Failure::unknown_command(&call.request.name))?;
    if !command.takes(call.words().len()) {
        return Err(Failure::syntax(format!("expected {}", command.usage)));
    }
    let text = match (command.run)(call) {
        // Once a streamed reply has sent its `=`, a failure can only be reported as that reply's last line.
        Err(failure) if call.output.is_streaming() => {
            call.output.log_failure(&failure);
            format!("? {failure}")
        }
        result => result?,
    };
    if !call.output.is_streaming() {
        call.output.reply('=', call.request.id, &text);
    } else if !text.is_empty() {
        call.output.line(&text);
        call.output.end_stream();
    }
    Ok(())
}

/// For commands that only need a reply. `stop` has already acted, when it was announced.
fn acknowledge(_: &mut Call<'_, '_>) -> Reply {
    Ok(String::new())
}

fn quit(call: &mut Call<'_, '_>) -> Reply {
    call.quit = true;
    Ok(String::new())
}

fn known_command(call: &mut Call<'_, '_>) -> Reply {
    Ok(CommandSpec::find(call.words()[0]).is_some().to_string())
}

fn list_commands(_: &mut Call<'_, '_>) -> Reply {
    Ok(COMMANDS.iter().map(CommandSpec::name).collect::<Vec<_>>().join("\n"))
}

fn help(call: &mut Call<'_, '_>) -> Reply {
    if let Some(name) = call.words().first() {
        let command = CommandSpec::find(name).ok_or_else(|| Failure::unknown_command(name))?;
        return Ok(format!("{}\n{}", command.usage, command.summary));
    }
    let width = COMMANDS.iter().map(|command| command.usage.len()).max().unwrap_or(0);
    Ok(COMMANDS.iter().map(|command| format!("\n{:width$}  {}", command.usage, command.summary)).collect())
}

fn cputime(_: &mut Call<'_, '_>) -> Reply {
    let time =
        process::cpu_time().ok_or_else(|| Failure::new("not available", "this system does not give CPU times"))?;
    Ok(format!("{:.3}", time.as_secs_f64()))
}
