//! Who may ask. Any web page that the user visits can reach a loopback port, and so can other users.

use anyhow::anyhow;
use data_encoding::HEXLOWER;

use super::http::{Refusal, Request};

pub struct Gate {
    port: u16,
    /// The first part of every path, so that the page's relative links carry it.
    secret: String,
}

impl Gate {
    pub fn new(port: u16) -> anyhow::Result<Gate> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| anyhow!("cannot draw a secret: {error}"))?;
        Ok(Gate { port, secret: HEXLOWER.encode(&bytes) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.secret)
    }

    /// The name that a request asks for, if it may ask.
    pub fn admit<'a>(&self, request: &'a Request) -> Result<&'a str, Refusal> {
        // Another name is another site's, whose DNS has been pointed here.
        let host = request.header("host")?.filter(|host| self.is_own(host)).ok_or(Refusal::Host)?;
        let is_own_origin = |origin: &str| origin.eq_ignore_ascii_case(&format!("http://{host}"));
        if !request.header("origin")?.is_none_or(is_own_origin) {
            return Err(Refusal::Origin);
        }
        let path = request.path.split('?').next().and_then(|path| path.strip_prefix('/')).unwrap_or_default();
        match path.split_once('/') {
            Some((secret, name)) if self.is_secret(secret) => Ok(name),
            None if self.is_secret(path) => Err(Refusal::Moved(format!("/{path}/"))),
            _ => Err(Refusal::Secret),
        }
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
        port == self.port.to_string() && (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
    }

    /// Takes as long wherever the first difference is.
    fn is_secret(&self, guess: &str) -> bool {
        let difference = guess.bytes().zip(self.secret.bytes()).fold(0, |bits, (one, other)| bits | (one ^ other));
        guess.len() == self.secret.len() && std::hint::black_box(difference) == 0
    }
}
