/// What a path asks for.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Route {
    Config,
    /// All of it, or one wallet's part.
    Market(Option<String>),
    UnknownApi,
    /// A static file. A missing one is a 404, since HTML in place of a script would only confuse.
    File,
    /// One of the app's pages, which all share `index.html` and are routed in the browser.
    Page,
}

impl Route {
    pub(crate) fn of(path: &str) -> Self {
        let segments: Vec<_> = path.split('/').skip(1).collect();
        match segments[..] {
            ["api", "config"] => Self::Config,
            ["api", "market"] => Self::Market(None),
            ["api", "market", wallet] if is_address(wallet) => {
                Self::Market(Some(wallet.to_ascii_lowercase()))
            }
            ["api", ..] => Self::UnknownApi,
            // A page's parameter is typed by people, and may well hold a dot.
            ["token" | "tx" | "explorer", ..] => Self::Page,
            ["pkg", ..] => Self::File,
            [.., name] if name.contains('.') => Self::File,
            _ => Self::Page,
        }
    }
}

fn is_address(text: &str) -> bool {
    text.strip_prefix("0x")
        .is_some_and(|digits| digits.len() == 40 && digits.bytes().all(|it| it.is_ascii_hexdigit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_told_apart() {
        for (path, route) in [
            ("/api/config", Route::Config),
            ("/api/config/more", Route::UnknownApi),
            ("/api/market", Route::Market(None)),
            ("/api/market/..%2Forders", Route::UnknownApi),
            ("/api", Route::UnknownApi),
            ("/pkg/capo-app_bg.wasm", Route::File),
            ("/pkg/no-extension", Route::File),
            ("/icons/logo.svg", Route::File),
            ("/", Route::Page),
            ("/apiary", Route::Page),
            ("/token/0x4200000000000000000000000000000000000006", Route::Page),
            ("/token/USDC.e", Route::Page),
            ("/tx/0x12...34", Route::Page),
        ] {
            assert_eq!(Route::of(path), route, "{path}");
        }
    }
}
