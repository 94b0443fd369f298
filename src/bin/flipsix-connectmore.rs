//! Starts `flipsix` in ConnectMore's dialect, since that GUI passes no arguments.

mod launcher;

fn main() -> std::process::ExitCode {
    launcher::run()
}
