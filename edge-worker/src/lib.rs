//! Serves the app's files, its configuration, and the node's index of CROO. The app reads the chain itself.

mod config;
mod headers;
mod market;
mod route;

use serde_json::json;
use worker::{Context, Env, Method, Request, RequestInit, Response, Result, console_error, event};

use crate::route::Route;

#[event(fetch)]
async fn fetch(request: Request, env: Env, _context: Context) -> Result<Response> {
    let response = respond(request, &env).await.or_else(|cause| {
        console_error!("{cause}");
        error(500, "The server could not answer. Its log names the cause.")
    })?;
    headers::apply(response)
}

async fn respond(request: Request, env: &Env) -> Result<Response> {
    if !matches!(request.method(), Method::Get | Method::Head) {
        let response = error(405, "Only GET and HEAD are served.")?;
        response.headers().set("Allow", "GET, HEAD")?;
        return Ok(response);
    }
    match Route::of(&request.path()) {
        Route::Config => Response::from_json(&config::load(env).map_err(|cause| cause.to_string())?),
        Route::Market(wallet) => market::respond(request.url()?, wallet, env).await,
        Route::UnknownApi => error(404, "There is no such API route."),
        Route::File => asset(&request, &request.path(), env).await,
        Route::Page => asset(&request, "/", env).await,
    }
}

/// The static file at `path`. The request's headers go along, so that an unchanged file is a 304.
async fn asset(request: &Request, path: &str, env: &Env) -> Result<Response> {
    let mut url = request.url()?;
    url.set_path(path);
    let mut init = RequestInit::new();
    init.with_method(request.method()).with_headers(request.headers().clone());
    env.assets("ASSETS")?.fetch(url, Some(init)).await
}

fn error(status: u16, message: &str) -> Result<Response> {
    Ok(Response::from_json(&json!({ "error": message }))?.with_status(status))
}
