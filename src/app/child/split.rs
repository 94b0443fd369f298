//! Splits an engine's command into its program and arguments.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

/// Splits `text` into a program and its arguments. The program is the longest run of leading words that names an
/// existing file, if any does, so its path needs no quotes even with spaces or backslashes in it. The rest is split by
/// the quoting rules of the platform.
pub fn split_command(text: &str) -> Result<Vec<String>, String> {
    let is_program = |path: &str| Path::new(path).is_file() || Path::new(&format!("{path}{EXE_SUFFIX}")).is_file();
    let split_words = |text| if cfg!(windows) { windows_words(text) } else { unix_words(text) };
    let ends = std::iter::once(text.len()).chain(text.rmatch_indices(' ').map(|(at, _)| at));
    match ends.map(|end| text.split_at(end)).find(|(program, _)| is_program(program)) {
        Some((program, arguments)) => Ok([vec![program.to_owned()], split_words(arguments)?].concat()),
        None => split_words(text),
    }
}

fn unix_words(text: &str) -> Result<Vec<String>, String> {
    shell_words::split(text).map_err(|error| error.to_string())
}

/// Splits at spaces outside quotes. To suit Windows paths, a backslash escapes nothing, and an apostrophe opens a
/// quotation only at the start of a word.
fn windows_words(text: &str) -> Result<Vec<String>, String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for character in text.chars() {
        match (quote, character) {
            (Some(open), _) if character == open => quote = None,
            (None, ' ' | '\t') => words.extend(word.take()),
            (None, '"' | '\'') if character == '"' || word.is_none() => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    if quote.is_some() { Err("missing closing quote".to_owned()) } else { Ok(words) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_keep_their_backslashes() {
        let text = r#""C:\Program Files\Edax\edax.exe" -book \\nas\O'Brien\book.dat --dir="D:\my games\" 'a "b"' """#;
        let wanted = [
            r"C:\Program Files\Edax\edax.exe",
            "-book",
            r"\\nas\O'Brien\book.dat",
            r"--dir=D:\my games\",
            r#"a "b""#,
            "",
        ];
        assert_eq!(windows_words(text).unwrap(), wanted);
        assert!(windows_words(r#""C:\engine"#).is_err());
    }

    #[test]
    fn an_existing_program_needs_no_quotes_before_its_arguments() {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("O'Brien's old engine").display().to_string();
        std::fs::write(format!("{program}{EXE_SUFFIX}"), "").unwrap();
        assert_eq!(split_command(&program).unwrap(), [&*program]);
        assert_eq!(split_command(&format!("{program} --name \"a b\"")).unwrap(), [&program, "--name", "a b"]);
    }
}
