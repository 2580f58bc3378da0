use capo_core::{edge::Example, token::Subject};
use leptos::prelude::*;

use crate::{
    connection::Connection,
    links,
    ui::{AnalyzeSwitch, Icon, Notice, Phrasings, TokenSearch, Tone, set_title},
};

const METHOD: [(&str, &str); 3] = [
    (
        "It trades the token’s real code",
        "Ordinary wallets buy, transfer and sell through a real pool on Uniswap or Aerodrome: \
         in several sizes, now and up to a month from now. Taxes are measured apart from pool fees.",
    ),
    (
        "It proves who can stop you",
        "Capo finds the functions in the bytecode and calls them as the accounts in charge. \
         If one can freeze you, mint or pull the liquidity, you see the very call that does it.",
    ),
    (
        "It says what it could not check",
        "A check that could not run is unknown, never a pass. \
         Every report names its block and comes with a command that reproduces it.",
    ),
];

#[component]
pub(crate) fn HomePage() -> impl IntoView {
    set_title("Can you sell it again?");
    let method = METHOD.map(|(title, text)| view! { <li><h3>{title}</h3><p>{text}</p></li> });
    view! {
        <div class="hero">
            <div class="container">
                <h1>"Before you buy it, " <span>"see if you can sell it."</span></h1>
                <p class="lede">
                    "Capo trades a Base token in a simulation in your browser. "
                    "It shows what you would get back, and proves who can stop you."
                </p>
            </div>
            <div class="strings"><div class="container"><TokenSearch /></div></div>
            <div class="container stack hero-help">
                <div>
                    <p class="hint">"Paste a token, a swap’s hash or a link, or ask in plain English. No wallet needed."</p>
                    <AnalyzeSwitch />
                </div>
                <Phrasings />
            </div>
        </div>
        <div class="container home-sections">
            <section aria-labelledby="examples">
                <h2 id="examples">"Try an example"</h2>
                <div class="examples-slot"><Examples /></div>
            </section>
            <section aria-labelledby="method">
                <h2 id="method">"How Capo checks"</h2>
                <ul class="method">{method}</ul>
            </section>
        </div>
    }
}

#[component]
fn Examples() -> impl IntoView {
    let connection = Connection::current();
    move || match connection.config.get() {
        None => ().into_any(),
        Some(Ok(config)) => {
            view! { <ul class="examples">{config.examples.into_iter().map(example).collect_view()}</ul> }
                .into_any()
        }
        Some(Err(error)) => view! {
            <div class="stack" role="alert">
                <Notice tone=Tone::Caution>{error.to_string()}</Notice>
                <div class="actions">
                    <button type="button" class="button" on:click=move |_| connection.load_config()>
                        "Try again"
                    </button>
                </div>
            </div>
        }
        .into_any(),
    }
}

fn example(Example { address, label, note }: Example) -> impl IntoView {
    view! {
        <li>
            <a href=links::token_page(Subject::Address(address))>
                <strong>{label}</strong>
                <span>{note}</span>
                <Icon name="arrow" />
            </a>
        </li>
    }
}
