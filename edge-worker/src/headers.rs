//! The headers that every response carries.

use worker::{Response, Result};

/// Only our own files may run. `connect-src` is wide because users choose their RPC endpoint: any
/// HTTPS one, or a node on their own machine.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; \
    script-src 'self' 'wasm-unsafe-eval'; \
    worker-src 'self'; \
    style-src 'self'; \
    img-src 'self' data:; \
    font-src 'self'; \
    manifest-src 'self'; \
    connect-src 'self' https: http://127.0.0.1:* http://localhost:*; \
    base-uri 'none'; \
    form-action 'self'; \
    frame-ancestors 'none'";

const HEADERS: [(&str, &str); 8] = [
    // File names stay the same across deploys, so a cached copy is used only once its ETag is confirmed.
    ("Cache-Control", "no-cache"),
    ("Content-Security-Policy", CONTENT_SECURITY_POLICY),
    ("Cross-Origin-Opener-Policy", "same-origin"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Permissions-Policy", "camera=(), geolocation=(), microphone=()"),
    // The path names the token that the user is looking at.
    ("Referrer-Policy", "no-referrer"),
    ("Strict-Transport-Security", "max-age=31536000"),
    ("X-Content-Type-Options", "nosniff"),
];

pub(crate) fn apply(response: Response) -> Result<Response> {
    // A fetched response's headers are read-only.
    let headers = response.headers().clone();
    for (name, value) in HEADERS {
        headers.set(name, value)?;
    }
    Ok(response.with_headers(headers))
}
