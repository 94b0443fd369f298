//! As much HTTP as the page needs: one GET or HEAD request for each connection.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use data_encoding::BASE64;

use super::assets::Asset;

/// The limit on the request line and headers. It leaves room for cookies that other local servers have set.
const MAX_HEAD_BYTES: usize = 32 << 10;
const MAX_HEADERS: usize = 100;
/// The time allowed for reading a whole request, and for each write of the response.
const TIMEOUT: Duration = Duration::from_secs(10);
/// How long the server waits, after closing its side of a connection, for the client to close the other.
pub const LINGER: Duration = Duration::from_secs(2);
/// By this a second `flipsix study` knows the first.
pub const SERVER_HEADER: &str = "Server: flipsix\r\n";
const WEBSOCKET_VERSION: &str = "13";
const WEBSOCKET_KEY_BYTES: usize = 16;

/// Why a request is not served. The message is the response's body.
#[derive(Debug, thiserror::Error)]
pub enum HttpError {
    #[error("The address ends in a slash.")]
    Moved(String),
    #[error("The request is malformed.")]
    Malformed,
    #[error("This server answers only to 127.0.0.1 and localhost, on its own port.")]
    Host,
    #[error("This server answers only to its own page.")]
    Origin,
    #[error("Open the whole address that `flipsix study` printed.")]
    Secret,
    #[error("There is no such file.")]
    NotFound,
    #[error("Only GET and HEAD are served.")]
    Method,
    #[error("A request may have no body.")]
    Body,
    #[error("Only version {WEBSOCKET_VERSION} of the WebSocket protocol is spoken.")]
    WebSocketVersion,
    #[error("A request may have at most {MAX_HEADERS} headers and {} KiB.", MAX_HEAD_BYTES >> 10)]
    TooLarge,
    #[error("No more sessions can be started. Close a tab.")]
    Busy,
}

impl HttpError {
    fn status(&self) -> &'static str {
        match self {
            HttpError::Moved(_) => "307 Temporary Redirect",
            HttpError::Malformed => "400 Bad Request",
            HttpError::Host | HttpError::Origin | HttpError::Secret => "403 Forbidden",
            HttpError::NotFound => "404 Not Found",
            HttpError::Method => "405 Method Not Allowed",
            HttpError::Body => "413 Content Too Large",
            HttpError::WebSocketVersion => "426 Upgrade Required",
            HttpError::TooLarge => "431 Request Header Fields Too Large",
            HttpError::Busy => "503 Service Unavailable",
        }
    }
}

pub struct HttpRequest {
    pub path: String,
    /// Whether the request is a GET in HTTP/1.1, as a WebSocket handshake must be.
    may_upgrade: bool,
    headers: Vec<(String, String)>,
}

impl HttpRequest {
    /// Reads and parses a request. The writer for its response is returned even if the request is refused.
    pub fn read(stream: &TcpStream) -> io::Result<(Result<HttpRequest, HttpError>, ResponseWriter<'_>)> {
        stream.set_write_timeout(Some(TIMEOUT))?;
        let (deadline, mut head, mut length) = (Instant::now() + TIMEOUT, vec![0; MAX_HEAD_BYTES], 0);
        let request = loop {
            length += read_before(deadline, stream, &mut head[length..])?;
            match HttpRequest::parse(&head[..length]).transpose() {
                Some(request) => break request,
                None if length == MAX_HEAD_BYTES => break Err(HttpError::TooLarge),
                None => {}
            }
        };
        Ok((request, ResponseWriter { stream, has_body: !head.trim_ascii_start().starts_with(b"HEAD ") }))
    }

    /// Parses the request line and headers. Gives `None` if `head` does not hold all of them yet.
    fn parse(head: &[u8]) -> Result<Option<HttpRequest>, HttpError> {
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut parsed = httparse::Request::new(&mut headers);
        match parsed.parse(head) {
            Ok(httparse::Status::Complete(_)) => {}
            Ok(httparse::Status::Partial) => return Ok(None),
            Err(httparse::Error::TooManyHeaders) => return Err(HttpError::TooLarge),
            Err(_) => return Err(HttpError::Malformed),
        }
        let owned = |header: &httparse::Header<'_>| (header.name.into(), String::from_utf8_lossy(header.value).into());
        let request = HttpRequest {
            path: parsed.path.unwrap_or_default().to_owned(),
            may_upgrade: parsed.method == Some("GET") && parsed.version == Some(1),
            headers: parsed.headers.iter().map(owned).collect(),
        };
        let has_length = request.header("content-length")?.is_some_and(|length| length != "0");
        match parsed.method {
            _ if has_length || request.header("transfer-encoding")?.is_some() => Err(HttpError::Body),
            Some("GET" | "HEAD") => Ok(Some(request)),
            _ => Err(HttpError::Method),
        }
    }

    /// The value of a header. A repeated header is ambiguous, so it makes the request malformed.
    pub fn header(&self, name: &str) -> Result<Option<&str>, HttpError> {
        let mut values = self.values(name);
        let first = values.next();
        values.next().map_or(Ok(first), |_| Err(HttpError::Malformed))
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers.iter().filter(move |(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }

    /// Whether the comma-separated header `name` has `token`. Firefox sends `Connection: keep-alive, Upgrade`.
    fn has_token(&self, name: &str, token: &str) -> bool {
        self.values(name).flat_map(|list| list.split(',')).any(|found| found.trim().eq_ignore_ascii_case(token))
    }

    /// Checks a WebSocket handshake as RFC 6455 asks in section 4.2.1, and gives its `Sec-WebSocket-Key`.
    pub fn websocket_key(&self) -> Result<&str, HttpError> {
        let is_upgrade =
            self.may_upgrade && self.has_token("upgrade", "websocket") && self.has_token("connection", "upgrade");
        let is_key = |key: &&str| BASE64.decode(key.as_bytes()).is_ok_and(|bytes| bytes.len() == WEBSOCKET_KEY_BYTES);
        match self.header("sec-websocket-version")?.filter(|_| is_upgrade) {
            Some(WEBSOCKET_VERSION) => self.header("sec-websocket-key")?.filter(is_key).ok_or(HttpError::Malformed),
            Some(_) => Err(HttpError::WebSocketVersion),
            None => Err(HttpError::Malformed),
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

/// Discards input until the client closes its side or [`LINGER`] has passed. Closing a socket that has unread input
/// sends a TCP reset, and the client could lose the last reply.
pub fn drain(stream: &TcpStream) {
    let (deadline, mut ignored) = (Instant::now() + LINGER, vec![0; MAX_HEAD_BYTES]);
    while read_before(deadline, stream, &mut ignored).is_ok() {}
}

#[derive(Clone, Copy)]
pub struct ResponseWriter<'a> {
    stream: &'a TcpStream,
    /// False for a HEAD request, whose response has no body whatever its status.
    has_body: bool,
}

impl ResponseWriter<'_> {
    pub fn send(self, asset: Asset) -> io::Result<()> {
        const POLICY: &str = "Content-Security-Policy: default-src 'self'; img-src 'self' data:; base-uri 'none'; \
                              form-action 'none'; frame-ancestors 'none'\r\n";
        self.write("200 OK", POLICY, asset.media_type, asset.text)
    }

    pub fn refuse(self, error: HttpError) -> io::Result<()> {
        let extra_headers = match &error {
            HttpError::Moved(path) => format!("Location: {path}\r\n"),
            HttpError::Method => "Allow: GET, HEAD\r\n".to_owned(),
            HttpError::WebSocketVersion => {
                format!("Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: {WEBSOCKET_VERSION}\r\n")
            }
            _ => String::new(),
        };
        self.write(error.status(), &extra_headers, "text/plain", &format!("{error}\n"))?;
        self.stream.shutdown(Shutdown::Write).map(|()| drain(self.stream))
    }

    fn write(mut self, status: &str, extra_headers: &str, media_type: &str, body: &str) -> io::Result<()> {
        let (length, body) = (body.len(), if self.has_body { body } else { "" });
        let response = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {media_type}; charset=utf-8\r\nContent-Length: {length}\r\n\
             {extra_headers}{SERVER_HEADER}Connection: close\r\nCache-Control: no-store\r\n\
             Referrer-Policy: no-referrer\r\nX-Content-Type-Options: nosniff\r\n\
             Cross-Origin-Resource-Policy: same-origin\r\n\r\n{body}"
        );
        self.stream.write_all(response.as_bytes())
    }
}
