//! Access control. Any web page that the user visits can reach a loopback port, and so can the machine's other users.

use super::address::Address;
use super::http::{HttpError, HttpRequest};

pub struct AccessControl(pub Address);

impl AccessControl {
    /// Checks a request's `Host`, `Origin` and secret, and gives the part of its path after the secret.
    pub fn authorize<'a>(&self, request: &'a HttpRequest) -> Result<&'a str, HttpError> {
        // Against DNS rebinding: a request for any other host name comes from another site's page.
        let host = request.header("host")?.filter(|host| self.is_own_host(host)).ok_or(HttpError::Host)?;
        let is_own_origin = |origin: &str| origin.eq_ignore_ascii_case(&format!("http://{host}"));
        if !request.header("origin")?.is_none_or(is_own_origin) {
            return Err(HttpError::Origin);
        }
        let path = request.path.split('?').next().and_then(|path| path.strip_prefix('/')).unwrap_or_default();
        match path.split_once('/') {
            Some((secret, name)) if self.is_secret(secret) => Ok(name),
            None if self.is_secret(path) => Err(HttpError::Moved(format!("/{path}/"))),
            _ => Err(HttpError::Secret),
        }
    }

    fn is_own_host(&self, host: &str) -> bool {
        let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
        port == self.0.port.to_string() && (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
    }

    /// Compares in constant time, so that timing does not reveal how much of a guess is right.
    fn is_secret(&self, guess: &str) -> bool {
        let difference = guess.bytes().zip(self.0.secret.bytes()).fold(0, |bits, (one, other)| bits | (one ^ other));
        guess.len() == self.0.secret.len() && std::hint::black_box(difference) == 0
    }
}
