//! As much HTTP as the page needs: one GET to a connection.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use super::assets::Asset;

/// Room for the cookies that other programs on this host have set.
const MAX_HEAD: usize = 32 << 10;
const MAX_HEADERS: usize = 100;
/// For a whole request, however slowly it trickles in.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("The address ends in a slash.")]
    Moved(String),
    #[error("The request is malformed.")]
    Malformed,
    #[error("This server answers only to 127.0.0.1 and localhost, on its own port.")]
    Host,
    #[error("This server answers only to its own page.")]
    Origin,
    #[error("Open the whole address that `flipsix study` printed. It is new on every run.")]
    Secret,
    #[error("There is no such file.")]
    NotFound,
    #[error("Only GET and HEAD are served.")]
    Method,
    #[error("A request may have no body.")]
    Body,
    #[error("A request may have at most {MAX_HEADERS} headers and {} KiB.", MAX_HEAD >> 10)]
    TooLarge,
    #[error("No more sessions can be started. Close a tab.")]
    Busy,
}

impl Refusal {
    fn status(&self) -> &'static str {
        match self {
            Refusal::Moved(_) => "307 Temporary Redirect",
            Refusal::Malformed => "400 Bad Request",
            Refusal::Host | Refusal::Origin | Refusal::Secret => "403 Forbidden",
            Refusal::NotFound => "404 Not Found",
            Refusal::Method => "405 Method Not Allowed",
            Refusal::Body => "413 Content Too Large",
            Refusal::TooLarge => "431 Request Header Fields Too Large",
            Refusal::Busy => "503 Service Unavailable",
        }
    }
}

pub struct Request {
    pub path: String,
    wants_body: bool,
    headers: Vec<(String, String)>,
}

impl Request {
    pub fn read(stream: &mut TcpStream) -> io::Result<Result<Request, Refusal>> {
        stream.set_write_timeout(Some(PATIENCE))?;
        let (deadline, mut head, mut length) = (Instant::now() + PATIENCE, vec![0; MAX_HEAD], 0);
        while length < MAX_HEAD {
            length += read_before(deadline, stream, &mut head[length..])?;
            if let Some(request) = Request::parse(&head[..length]).transpose() {
                return Ok(request);
            }
        }
        Ok(Err(Refusal::TooLarge))
    }

    /// `None` while the head is incomplete.
    fn parse(head: &[u8]) -> Result<Option<Request>, Refusal> {
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut parsed = httparse::Request::new(&mut headers);
        match parsed.parse(head) {
            Ok(httparse::Status::Complete(_)) => {}
            Ok(httparse::Status::Partial) => return Ok(None),
            Err(httparse::Error::TooManyHeaders) => return Err(Refusal::TooLarge),
            Err(_) => return Err(Refusal::Malformed),
        }
        let owned = |header: &httparse::Header<'_>| (header.name.into(), String::from_utf8_lossy(header.value).into());
        let request = Request {
            path: parsed.path.unwrap_or_default().to_owned(),
            wants_body: parsed.method == Some("GET"),
            headers: parsed.headers.iter().map(owned).collect(),
        };
        let has_length = request.header("content-length")?.is_some_and(|length| length != "0");
        match parsed.method {
            _ if has_length || request.header("transfer-encoding")?.is_some() => Err(Refusal::Body),
            Some("GET" | "HEAD") => Ok(Some(request)),
            _ => Err(Refusal::Method),
        }
    }

    /// A header that is there twice could be read in two ways, so it is refused.
    pub fn header(&self, name: &str) -> Result<Option<&str>, Refusal> {
        let mut values = self.headers.iter().filter(|(found, _)| found.eq_ignore_ascii_case(name));
        let first = values.next().map(|(_, value)| value.trim());
        values.next().map_or(Ok(first), |_| Err(Refusal::Malformed))
    }

    /// The key of a WebSocket handshake.
    pub fn socket_key(&self) -> Result<&str, Refusal> {
        let is_upgrade = self.header("upgrade")?.is_some_and(|to| to.eq_ignore_ascii_case("websocket"));
        let is_handshake = self.wants_body && is_upgrade && self.header("sec-websocket-version")? == Some("13");
        self.header("sec-websocket-key")?.filter(|_| is_handshake).ok_or(Refusal::Malformed)
    }
}

/// Reads at least one byte, or fails.
fn read_before(deadline: Instant, mut stream: &TcpStream, buffer: &mut [u8]) -> io::Result<usize> {
    stream.set_read_timeout(Some(deadline.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?))?;
    match stream.read(buffer)? {
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        count => Ok(count),
    }
}

/// Closing a socket that has unread input resets it, and the client could lose the last reply.
pub fn hang_up(stream: &TcpStream) -> io::Result<()> {
    stream.shutdown(Shutdown::Write)?;
    let (deadline, mut ignored) = (Instant::now() + Duration::from_secs(2), vec![0; MAX_HEAD]);
    while read_before(deadline, stream, &mut ignored).is_ok() {}
    Ok(())
}

fn head(status: &str, media_type: &str, length: usize, more: &str) -> String {
    format!(
        "HTTP/1.1 {status}\r\nContent-Type: {media_type}; charset=utf-8\r\nContent-Length: {length}\r\n{more}\
         Connection: close\r\nCache-Control: no-store\r\nReferrer-Policy: no-referrer\r\n\
         X-Content-Type-Options: nosniff\r\nCross-Origin-Resource-Policy: same-origin\r\n\r\n"
    )
}

pub fn send(mut stream: &TcpStream, request: &Request, asset: Asset) -> io::Result<()> {
    const POLICY: &str = "Content-Security-Policy: default-src 'self'; img-src 'self' data:; base-uri 'none'; \
                          form-action 'none'; frame-ancestors 'none'\r\n";
    let body = if request.wants_body { asset.text } else { "" };
    stream.write_all((head("200 OK", asset.media_type, asset.text.len(), POLICY) + body).as_bytes())
}

pub fn refuse(mut stream: &TcpStream, refusal: Refusal) -> io::Result<()> {
    let more = match &refusal {
        Refusal::Moved(path) => format!("Location: {path}\r\n"),
        Refusal::Method => "Allow: GET, HEAD\r\n".to_owned(),
        _ => String::new(),
    };
    let body = format!("{refusal}\n");
    stream.write_all((head(refusal.status(), "text/plain", body.len(), &more) + &body).as_bytes())?;
    hang_up(stream)
}
