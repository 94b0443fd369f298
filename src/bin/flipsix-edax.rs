//! Starts `flipsix` in Edax's place, with Edax's flags.

mod launcher;

fn main() -> std::process::ExitCode {
    launcher::run()
}
