//! Capo's web app. It presents what `capo-core` works out, and decides nothing itself.

#![expect(unreachable_pub, reason = "`#[component]` writes `pub` items")]

mod connection;
mod download;
mod links;
mod model;
mod on_demand;
mod pages;
mod shell;
mod simulator;
mod storage;
mod task;
mod ui;
mod wallet;

use leptos::prelude::*;
use leptos_router::{
    components::{FlatRoutes, Route, Router},
    path,
};

use crate::{
    connection::Connection,
    on_demand::on_demand,
    pages::{
        ApprovalsPage, AskPage, ExplorerPage, HomePage, NotFoundPage, PortfolioPage, SwapPage, TokenPage,
        TxPage, VerifyPage, YieldPage,
    },
    shell::Shell,
    ui::Asking,
};

fn main() {
    console_error_panic_hook::set_once();
    if let Some(first_paint) = document().get_element_by_id("first-paint") {
        first_paint.remove();
    }
    mount_to_body(App);
}

#[component]
fn App() -> impl IntoView {
    provide_context(Connection::open());
    provide_context(Asking::restore());
    let portfolio = on_demand!(portfolio, PortfolioPage());
    let explorer = on_demand!(explorer, ExplorerPage());
    view! {
        <Router>
            <Shell>
                <FlatRoutes fallback=NotFoundPage>
                    <Route path=path!("/") view=HomePage />
                    <Route path=path!("/token/:address") view=TokenPage />
                    <Route path=path!("/ask") view=on_demand!(ask, AskPage()) />
                    <Route path=path!("/approvals") view=on_demand!(approvals, ApprovalsPage()) />
                    <Route path=path!("/explorer/:address?") view=explorer />
                    <Route path=path!("/portfolio") view=portfolio />
                    <Route path=path!("/portfolio/:address") view=portfolio />
                    <Route path=path!("/tx/:hash") view=on_demand!(tx, TxPage()) />
                    <Route path=path!("/verify") view=on_demand!(verify, VerifyPage()) />
                    <Route path=path!("/swap") view=on_demand!(swap, SwapPage()) />
                    <Route path=path!("/yield") view=on_demand!(yield_, YieldPage()) />
                </FlatRoutes>
            </Shell>
        </Router>
    }
}
