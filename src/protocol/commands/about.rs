//! Commands about the engine itself.

use super::{COMMANDS, Command};
use crate::protocol::call::{Call, Reply};
use crate::protocol::failure::Failure;
use crate::system::process;

/// For commands whose work is done by the time that they are reached.
pub fn acknowledge(_: &mut Call<'_, '_>) -> Reply {
    Ok(String::new())
}

pub fn quit(call: &mut Call<'_, '_>) -> Reply {
    call.quit = true;
    Ok(String::new())
}

pub fn known_command(call: &mut Call<'_, '_>) -> Reply {
    Ok(Command::find(call.words()[0]).is_some().to_string())
}

pub fn list_commands(_: &mut Call<'_, '_>) -> Reply {
    Ok(COMMANDS.iter().map(Command::name).collect::<Vec<_>>().join("\n"))
}

pub fn help(call: &mut Call<'_, '_>) -> Reply {
    if let Some(name) = call.words().first() {
        let command = Command::find(name).ok_or_else(|| Failure::unknown_command(name))?;
        return Ok(format!("{}\n{}", command.usage, command.summary));
    }
    let width = COMMANDS.iter().map(|command| command.usage.len()).max().unwrap_or(0);
    Ok(COMMANDS.iter().map(|command| format!("\n{:width$}  {}", command.usage, command.summary)).collect())
}

pub fn cputime(_: &mut Call<'_, '_>) -> Reply {
    let time =
        process::cpu_time().ok_or_else(|| Failure::new("not available", "this system does not give CPU times"))?;
    Ok(format!("{:.3}", time.as_secs_f64()))
}
