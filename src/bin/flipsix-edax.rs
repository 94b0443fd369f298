//! Starts `flipsix` as a stand-in for the Reversi engine Edax, taking Edax's flags.

mod launcher;

fn main() -> std::process::ExitCode {
    launcher::run()
}
