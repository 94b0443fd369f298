//! Parses suites in the transcript format of docs/conform.md, alone or as code blocks of a Markdown page.

use anyhow::{Context, bail, ensure};

use super::suite::{Action, Case, CaseStep, Expectation, Suite, TextMatcher};
use crate::app::batch::seconds::parse_seconds;
use crate::base::printable;

const VERSION: &str = "1";
/// The most bytes that all of a file's `@repeat` directives may produce together.
const MAX_REPEATED_BYTES: usize = 64 << 20;

pub fn transcript(name: &str, text: &str) -> anyhow::Result<Suite> {
    let mut parser = SuiteParser::default();
    for (line, number) in text.lines().zip(1..) {
        parser.read(number, line).with_context(|| format!("{name}:{number}"))?;
    }
    Ok(parser.finish(name))
}

/// Each code block fenced as `conform` is a case, named after the heading above it. Directives may follow `conform` on
/// the fence's line, where a rendered page does not show them.
pub fn markdown(name: &str, text: &str) -> anyhow::Result<Suite> {
    let mut parser = SuiteParser::default();
    let mut heading = "";
    // `None` outside a code block; inside one, whether it is a `conform` block.
    let mut in_conform_block = None;
    for (line, number) in text.lines().zip(1..) {
        let mut read = |line: &str| parser.read(number, line).with_context(|| format!("{name}:{number}"));
        match (line.strip_prefix("```"), in_conform_block) {
            (Some(_), Some(_)) => in_conform_block = None,
            (Some(info), None) => {
                let mut parts = info.split(" @");
                in_conform_block = parts.next().map(|language| language.trim() == "conform");
                if in_conform_block == Some(true) {
                    read(&format!("@case {heading}"))?;
                    parts.try_for_each(|directive| read(&format!("@{directive}")))?;
                }
            }
            (None, Some(true)) => read(line)?,
            (None, None) if line.starts_with('#') => heading = line.trim_start_matches(['#', ' ']),
            (None, _) => {}
        }
    }
    Ok(parser.finish(name))
}

#[derive(Default)]
struct SuiteParser {
    done: Vec<Case>,
    case: Case,
    /// Whether the last step is a command that needs a reply and has no expectation yet.
    awaits_expectation: bool,
    /// Whether the previous line was part of a literal `=` or `?` reply, which a line without a leading mark continues.
    in_reply: bool,
    repeated_bytes: usize,
}

impl SuiteParser {
    fn read(&mut self, number: usize, line: &str) -> anyhow::Result<()> {
        let line = line.trim_end();
        let in_reply = std::mem::take(&mut self.in_reply);
        let (mark, rest) = line.split_at(line.chars().next().map_or(0, char::len_utf8));
        match mark {
            "" | "#" => {}
            ">" => self.command(number, rest),
            "=" | "?" => self.reply(number, mark == "=", rest)?,
            "<" => self.expect(number, Expectation::Line(text(rest)?)),
            "@" => self.directive(number, rest)?,
            _ if in_reply => self.continue_reply(line.strip_prefix('\\').unwrap_or(line)),
            _ => bail!("a line must start with >, =, ?, <, @ or #, or continue an exact reply"),
        }
        Ok(())
    }

    fn command(&mut self, number: usize, rest: &str) {
        let (expects_reply, rest) = rest.strip_prefix('>').map_or((!self.case.plain_lines, rest), |rest| (false, rest));
        self.push(number, Action::Command(without_space(rest).to_owned()));
        self.awaits_expectation = expects_reply;
    }

    fn reply(&mut self, number: usize, success: bool, rest: &str) -> anyhow::Result<()> {
        // An id after `=` or `?` is optional and ignored, since the reply's id is checked against the command's.
        let rest = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        ensure!(rest.is_empty() || rest.starts_with([' ', '~']), "a space or ~ must follow = or ?");
        let text = if rest.is_empty() && !success { TextMatcher::Any } else { text(rest)? };
        self.in_reply = matches!(text, TextMatcher::Literal(_));
        self.expect(number, Expectation::Reply { success, text });
        Ok(())
    }

    fn continue_reply(&mut self, line: &str) {
        if let Some(Action::Expect(Expectation::Reply { text: TextMatcher::Literal(literal), .. })) =
            self.case.steps.last_mut().map(|step| &mut step.action)
        {
            literal.extend(["\n", line]);
        }
        self.in_reply = true;
    }

    fn directive(&mut self, number: usize, rest: &str) -> anyhow::Result<()> {
        let (name, argument) = rest.split_once(' ').unwrap_or((rest, ""));
        match (name, argument) {
            ("version", _) => ensure!(argument == VERSION, "this program reads suites of version {VERSION}"),
            ("case", _) => self.start_case(number, argument),
            ("args", _) => {
                ensure!(self.case.steps.is_empty(), "@args must come first in its case");
                self.case.arguments.extend(shell_words::split(argument)?);
            }
            ("lines", "") => self.case.plain_lines = true,
            ("close", "") => self.push(number, Action::CloseInput),
            ("lines" | "close", _) => bail!("@{name} takes no argument"),
            ("exit", _) => {
                self.push(number, Action::Expect(Expectation::Exit(argument.parse().context("write @exit CODE")?)))
            }
            ("until", _) => self.expect(number, Expectation::Until(TextMatcher::pattern(argument, false)?)),
            ("ignore", _) => self.push(number, Action::Ignore(TextMatcher::pattern(argument, false)?)),
            ("requires", _) => self.push(number, Action::Requires(argument.to_owned())),
            ("timeout", _) => self.push(number, Action::Timeout(parse_seconds(argument).map_err(anyhow::Error::msg)?)),
            ("send", _) => self.push(number, Action::Bytes(unescape(argument)?)),
            ("repeat", _) => self.repeat(number, argument)?,
            _ => bail!("there is no directive @{}", printable(name)),
        }
        Ok(())
    }

    fn repeat(&mut self, number: usize, argument: &str) -> anyhow::Result<()> {
        let parts = argument.split_once(' ').and_then(|(count, text)| Some((count.parse::<usize>().ok()?, text)));
        let (count, text) = parts.context("write @repeat COUNT TEXT")?;
        let bytes = unescape(text)?;
        self.repeated_bytes = self.repeated_bytes.saturating_add(count.saturating_mul(bytes.len()));
        ensure!(self.repeated_bytes <= MAX_REPEATED_BYTES, "this file repeats over {} MiB", MAX_REPEATED_BYTES >> 20);
        self.push(number, Action::Bytes(bytes.repeat(count)));
        Ok(())
    }

    fn expect(&mut self, number: usize, expectation: Expectation) {
        self.awaits_expectation = false;
        self.push(number, Action::Expect(expectation));
    }

    fn push(&mut self, number: usize, action: Action) {
        self.add_default_expectation();
        if self.case.line == 0 {
            self.case.line = number;
        }
        self.case.steps.push(CaseStep { line: number, action, test: None });
    }

    /// If the last command has no expectation, adds the default one: any success.
    fn add_default_expectation(&mut self) {
        if let Some(command) = self.case.steps.last().filter(|_| self.awaits_expectation) {
            self.expect(command.line, Expectation::Reply { success: true, text: TextMatcher::Any });
        }
    }

    fn start_case(&mut self, number: usize, name: &str) {
        self.add_default_expectation();
        let ended = std::mem::replace(&mut self.case, Case { name: name.to_owned(), line: number, ..Case::default() });
        self.done.extend((!ended.steps.is_empty()).then_some(ended));
    }

    fn finish(mut self, name: &str) -> Suite {
        self.start_case(0, "");
        Suite { name: name.to_owned(), cases: self.done }
    }
}

fn without_space(text: &str) -> &str {
    text.strip_prefix(' ').unwrap_or(text)
}

fn text(rest: &str) -> anyhow::Result<TextMatcher> {
    match rest.strip_prefix('~') {
        Some(pattern) => TextMatcher::pattern(without_space(pattern), false),
        None => Ok(TextMatcher::Literal(without_space(rest).to_owned())),
    }
}

fn unescape(text: &str) -> anyhow::Result<Vec<u8>> {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    let hex =
        |digit: &u8| char::from(*digit).to_digit(16).map(|value| value as u8).context("write \\x and two hex digits");
    loop {
        let byte;
        (byte, rest) = match rest {
            [] => return Ok(bytes),
            [b'\\', b'n', rest @ ..] => (b'\n', rest),
            [b'\\', b'r', rest @ ..] => (b'\r', rest),
            [b'\\', b't', rest @ ..] => (b'\t', rest),
            [b'\\', b'\\', rest @ ..] => (b'\\', rest),
            [b'\\', b'x', high, low, rest @ ..] => (hex(high)? << 4 | hex(low)?, rest),
            [b'\\', ..] => bail!("the escapes are \\n, \\r, \\t, \\\\ and \\xHH"),
            [byte, rest @ ..] => (*byte, rest),
        };
        bytes.push(byte);
    }
}
