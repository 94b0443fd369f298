//! As much HTTP as the page needs: one GET to a connection.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use data_encoding::BASE64;

use super::assets::Asset;

/// Room for the cookies that other programs on this host have set.
const MAX_HEAD: usize = 32 << 10;
const MAX_HEADERS: usize = 100;
/// For a whole request, however slowly it trickles in.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long a client has to close its side after ours.
pub const LINGER: Duration = Duration::from_secs(2);
const SOCKET_VERSION: &str = "13";
const SOCKET_KEY_BYTES: usize = 16;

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
    #[error("Only version {SOCKET_VERSION} of the WebSocket protocol is spoken.")]
    SocketVersion,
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
            Refusal::SocketVersion => "426 Upgrade Required",
            Refusal::TooLarge => "431 Request Header Fields Too Large",
            Refusal::Busy => "503 Service Unavailable",
        }
    }
}

pub struct Request {
    pub path: String,
    /// Whether it is a GET in HTTP/1.1, as a WebSocket handshake must be.
    may_upgrade: bool,
    headers: Vec<(String, String)>,
}

impl Request {
    /// The request, and the way to answer it even if it is refused.
    pub fn read(stream: &TcpStream) -> io::Result<(Result<Request, Refusal>, Response<'_>)> {
        stream.set_write_timeout(Some(PATIENCE))?;
        let (deadline, mut head, mut length) = (Instant::now() + PATIENCE, vec![0; MAX_HEAD], 0);
        let request = loop {
            length += read_before(deadline, stream, &mut head[length..])?;
            match Request::parse(&head[..length]).transpose() {
                Some(request) => break request,
                None if length == MAX_HEAD => break Err(Refusal::TooLarge),
                None => {}
            }
        };
        Ok((request, Response { stream, has_body: !head.trim_ascii_start().starts_with(b"HEAD ") }))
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
            may_upgrade: parsed.method == Some("GET") && parsed.version == Some(1),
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
        let mut values = self.values(name);
        let first = values.next();
        values.next().map_or(Ok(first), |_| Err(Refusal::Malformed))
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers.iter().filter(move |(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }

    /// Whether a header that is a list has `token`. Firefox sends `Connection: keep-alive, Upgrade`.
    fn lists(&self, name: &str, token: &str) -> bool {
        self.values(name).flat_map(|list| list.split(',')).any(|found| found.trim().eq_ignore_ascii_case(token))
    }

    /// The key of a WebSocket handshake, as RFC 6455 defines that in section 4.2.1.
    pub fn socket_key(&self) -> Result<&str, Refusal> {
        let is_upgrade = self.may_upgrade && self.lists("upgrade", "websocket") && self.lists("connection", "upgrade");
        let is_key = |key: &&str| BASE64.decode(key.as_bytes()).is_ok_and(|bytes| bytes.len() == SOCKET_KEY_BYTES);
        match self.header("sec-websocket-version")?.filter(|_| is_upgrade) {
            Some(SOCKET_VERSION) => self.header("sec-websocket-key")?.filter(is_key).ok_or(Refusal::Malformed),
            Some(_) => Err(Refusal::SocketVersion),
            None => Err(Refusal::Malformed),
        }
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
pub fn drain(stream: &TcpStream) {
    let (deadline, mut ignored) = (Instant::now() + LINGER, vec![0; MAX_HEAD]);
    while read_before(deadline, stream, &mut ignored).is_ok() {}
}

#[derive(Clone, Copy)]
pub struct Response<'a> {
    stream: &'a TcpStream,
    /// No response to HEAD has one, whatever its status.
    has_body: bool,
}

impl Response<'_> {
    pub fn send(self, asset: Asset) -> io::Result<()> {
        const POLICY: &str = "Content-Security-Policy: default-src 'self'; img-src 'self' data:; base-uri 'none'; \
                              form-action 'none'; frame-ancestors 'none'\r\n";
        self.write("200 OK", POLICY, asset.media_type, asset.text)
    }

    pub fn refuse(self, refusal: Refusal) -> io::Result<()> {
        let more = match &refusal {
            Refusal::Moved(path) => format!("Location: {path}\r\n"),
            Refusal::Method => "Allow: GET, HEAD\r\n".to_owned(),
            Refusal::SocketVersion => {
                format!("Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: {SOCKET_VERSION}\r\n")
            }
            _ => String::new(),
        };
        self.write(refusal.status(), &more, "text/plain", &format!("{refusal}\n"))?;
        self.stream.shutdown(Shutdown::Write).map(|()| drain(self.stream))
    }

    fn write(mut self, status: &str, more: &str, media_type: &str, body: &str) -> io::Result<()> {
        let (length, body) = (body.len(), if self.has_body { body } else { "" });
        let response = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {media_type}; charset=utf-8\r\nContent-Length: {length}\r\n{more}\
             Connection: close\r\nCache-Control: no-store\r\nReferrer-Policy: no-referrer\r\n\
             X-Content-Type-Options: nosniff\r\nCross-Origin-Resource-Policy: same-origin\r\n\r\n{body}"
        );
        self.stream.write_all(response.as_bytes())
    }
}
