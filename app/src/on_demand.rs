//! Views whose code is downloaded when they are first shown.
//!
//! Leptos's `#[lazy_route]` is built on the same `#[wasm_split]`, but panics when a download fails.

use std::{pin::Pin, sync::Arc};

use leptos::{prelude::*, task::spawn_local, wasm_split::SplitLoaderError};

use crate::ui::{Notice, Tone};

/// `on_demand!(name, VIEW)` is a closure that draws `VIEW`, with all the code that only it needs in a download of
/// its own. Variables that `VIEW` uses are listed after the name, as in `name(hash: B256)`, and must be `Copy`.
///
/// Name a page after the first segment of its path: a link to it then starts the download beside the app's.
macro_rules! on_demand {
    ($name:ident $(($($variable:ident: $type:ty),+))?, $view:expr) => {{
        #[cfg_attr(split, leptos::wasm_split::wasm_split($name, fallible, wasm_split_path = leptos::wasm_split))]
        fn $name($($($variable: $type),+)?) -> $crate::on_demand::Loaded {
            Ok(std::sync::Arc::new(move || leptos::prelude::IntoAny::into_any($view)))
        }
        move || {
            $crate::on_demand::show(std::sync::Arc::new(move || {
                let loading = $name($($($variable),+)?);
                #[cfg(not(split))]
                let loading = std::future::ready(loading);
                Box::pin(loading)
            }))
        }
    }};
}
pub(crate) use on_demand;

type Shared<T> = Arc<dyn Fn() -> T + Send + Sync>;
pub(crate) type Loaded = Result<Shared<AnyView>, SplitLoaderError>;

#[derive(Clone)]
enum Code {
    Loading,
    Ready(Shared<AnyView>),
    Failed,
}

pub(crate) fn show(load: Shared<Pin<Box<dyn Future<Output = Loaded>>>>) -> AnyView {
    let code = RwSignal::new(Code::Loading);
    let start = move || {
        let loading = load();
        spawn_local(async move { _ = code.try_set(loading.await.map_or(Code::Failed, Code::Ready)) });
    };
    start();
    let draw = move || match code.get() {
        Code::Loading => {
            view! { <div class="container on-demand"><p role="status">"Loading…"</p></div> }.into_any()
        }
        Code::Ready(draw) => untrack(|| draw()),
        Code::Failed => {
            let start = start.clone();
            let retry = move |_| {
                code.set(Code::Loading);
                start();
            };
            view! {
                <div class="container on-demand stack" role="alert">
                    <Notice tone=Tone::Note>
                        "This part of Capo could not be loaded. Check your connection and try again. "
                        "If Capo was updated since you opened it, reload the page."
                    </Notice>
                    <div class="actions">
                        <button type="button" class="button primary" on:click=retry>"Try again"</button>
                        <button type="button" class="button" on:click=|_| _ = location().reload()>
                            "Reload the page"
                        </button>
                    </div>
                </div>
            }
            .into_any()
        }
    };
    draw.into_any()
}
