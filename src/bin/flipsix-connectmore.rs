//! `flipsix` under the name that picks ConnectMore's dialect, since that GUI passes no arguments.

fn main() -> std::process::ExitCode {
    flipsix::run()
}
