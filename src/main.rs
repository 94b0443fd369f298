//! The `flipsix` program.

fn main() -> std::process::ExitCode {
    flipsix::run()
}
