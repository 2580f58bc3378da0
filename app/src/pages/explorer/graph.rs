//! A graph that can be dragged and zoomed. Dragging it changes one attribute, and draws nothing again.

use capo_core::{
    reputation::{Edge, Graph, Node},
    text::printable,
};
use leptos::{ev, html::Div, prelude::*};

use super::{
    agent_page,
    camera::{Camera, FINE},
    table::matches,
};
use crate::ui::Icon;

const LABEL_PIXELS: i32 = 12;
const MAX_LABELS_FROM_AFAR: usize = 21;
/// In the graph's fine units. Smaller labels than this mean that it is zoomed in.
const CLOSE_LABEL_SIZE: i32 = 9 * FINE;
const KEY_PIXELS: i32 = 60;
/// A press that moves no farther than this is a click.
const CLICK_PIXELS: i32 = 4;

/// A pointer that is down: its id, where it is, and how far it has moved.
type Press = (i32, [i32; 2], i32);

/// Nodes that match `words` stand out, and the busiest of them is brought into view.
pub(super) fn canvas(graph: Memo<Graph>, words: Memo<String>) -> AnyView {
    let (holder, frame) = (NodeRef::<Div>::new(), RwSignal::new([1_000, 500]));
    let measure =
        move || holder.get().into_iter().for_each(|it| frame.set([it.client_width(), it.client_height()]));
    Effect::new(measure);
    let resizing = window_event_listener(ev::resize, move |_| untrack(measure));
    on_cleanup(move || resizing.remove());

    // `None` until it is moved, so that it follows a growing graph.
    let chosen = RwSignal::new(None);
    let fitting = Memo::new(move |_| Camera::fitting(&graph.read().nodes, frame.get()));
    let camera = move || chosen.get().unwrap_or_else(|| fitting.get());
    let change = move |change: &dyn Fn(Camera) -> Camera| chosen.set(Some(change(untrack(camera))));
    Effect::new(move || {
        let (words, graph) = (words.read(), graph.read_untracked());
        let found =
            graph.nodes.iter().find(|node| !words.is_empty() && matches(node.wallet, &node.name, &words));
        chosen.set(found.map(|node| fitting.get_untracked().on(node)));
    });

    let (presses, was_dragged) = (StoredValue::new(Vec::<Press>::new()), StoredValue::new(false));
    let press = move |event: ev::PointerEvent| {
        was_dragged.set_value(false);
        presses.write_value().push((event.pointer_id(), [event.client_x(), event.client_y()], 0));
    };
    let release =
        move |event: ev::PointerEvent| presses.write_value().retain(|press| press.0 != event.pointer_id());
    let drag = move |event: ev::PointerEvent| {
        let (mut presses, now) = (presses.write_value(), [event.client_x(), event.client_y()]);
        let other = presses.iter().find(|press| press.0 != event.pointer_id()).map(|press| press.1);
        let Some((_, last, moved)) = presses.iter_mut().find(|press| press.0 == event.pointer_id()) else {
            return;
        };
        let before = std::mem::replace(last, now);
        *moved += distance(before, now);
        was_dragged.set_value(*moved > CLICK_PIXELS);
        match other {
            Some(other) => {
                change(&|it| it.zoomed(100 * distance(now, other) / distance(before, other).max(1), [0, 0]))
            }
            None => change(&|it| it.dragged([now[0] - before[0], now[1] - before[1]])),
        }
    };
    // A plain wheel scrolls the page, as it does over any map that is set in one.
    let wheel = move |event: ev::WheelEvent| {
        if let Some(bounds) = holder
            .get_untracked()
            .filter(|_| event.ctrl_key() || event.meta_key())
            .map(|it| it.get_bounding_client_rect())
        {
            event.prevent_default();
            let [width, height] = frame.get_untracked();
            let at = [
                event.client_x() - bounds.left() as i32 - width / 2,
                event.client_y() - bounds.top() as i32 - height / 2,
            ];
            change(&|it| it.zoomed(100 - (event.delta_y() as i32).clamp(-25, 20), at));
        }
    };
    let key = move |event: ev::KeyboardEvent| {
        let (pixels, percent) = match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            "ArrowLeft" => ([KEY_PIXELS, 0], 100),
            "ArrowRight" => ([-KEY_PIXELS, 0], 100),
            "ArrowUp" => ([0, KEY_PIXELS], 100),
            "ArrowDown" => ([0, -KEY_PIXELS], 100),
            "+" | "=" => ([0, 0], 125),
            "-" => ([0, 0], 80),
            _ => return,
        };
        event.prevent_default();
        change(&|it| it.dragged(pixels).zoomed(percent, [0, 0]));
    };
    let click = move |event: ev::MouseEvent| {
        if was_dragged.get_value() {
            event.prevent_default();
        }
    };

    let label_size = Memo::new(move |_| camera().units(LABEL_PIXELS));
    view! {
        <div
            class="canvas" node_ref=holder tabindex="0" role="group"
            aria-label="Graph of agents. Arrow keys move it, and plus and minus zoom. The lists on this page hold the same."
            on:pointerdown=press on:pointermove=drag on:pointerup=release on:pointerleave=release on:pointercancel=release
            on:wheel=wheel on:keydown=key on:click=click on:dragstart=|event| event.prevent_default()
        >
            <svg aria-hidden="true" viewBox=move || camera().view_box(frame.get()) font-size=move || label_size.get()>
                {move || drawing(&graph.read(), &words.read(), label_size.get())}
            </svg>
        </div>
        <div class="actions">
            <button type="button" class="button" on:click=move |_| change(&|it| it.zoomed(150, [0, 0]))>"Zoom in"</button>
            <button type="button" class="button" on:click=move |_| change(&|it| it.zoomed(67, [0, 0]))>"Zoom out"</button>
            <button type="button" class="button" on:click=move |_| chosen.set(None)><Icon name="again" />"Fit"</button>
            <p class="hint">"Drag to move, and pinch or hold Ctrl and scroll to zoom. A dashed line is within a ring."</p>
        </div>
    }
    .into_any()
}

fn distance(from: [i32; 2], to: [i32; 2]) -> i32 {
    ((to[0] - from[0]).pow(2) + (to[1] - from[1]).pow(2)).isqrt()
}

fn drawing(Graph { nodes, edges, .. }: &Graph, words: &str, label_size: i32) -> Vec<AnyView> {
    let lines = edges.iter().filter_map(|edge| Some(arrow(edge, nodes.get(edge.from)?, nodes.get(edge.to)?)));
    // The middle and half the width of each label so far. The busiest choose first.
    let mut labels: Vec<[i32; 3]> = Vec::new();
    let circles = nodes.iter().map(|node| {
        let label =
            node.name.as_ref().map_or_else(|| format!("{:#}", node.wallet), |name| printable(name, 24));
        let [x, y, half] = [
            FINE * node.x,
            FINE * (node.y + node.radius),
            label_size * (label.chars().count() as i32 + 4) / 3,
        ];
        let is_clear = |other: &[i32; 3]| {
            (x - other[0]).abs() > half + other[2] || (y - other[1]).abs() > 2 * label_size
        };
        let has_room = labels.len() < MAX_LABELS_FROM_AFAR || label_size < CLOSE_LABEL_SIZE;
        let is_match = matches(node.wallet, &node.name, words);
        let is_labelled = is_match && has_room && labels.iter().all(is_clear);
        labels.extend(is_labelled.then_some([x, y, half]));
        let kind =
            [(!is_match, "faded"), (is_match && !words.is_empty(), "found"), (is_labelled, "labelled")];
        circle(
            node,
            label,
            Vec::from_iter(kind.into_iter().filter_map(|(is, class)| is.then_some(class))).join(" "),
        )
    });
    // And they are drawn last, and so on top.
    lines.chain(Vec::from_iter(circles).into_iter().rev()).collect()
}

/// A line from the buyer, with its head at the provider's rim.
fn arrow(edge: &Edge, buyer: &Node, provider: &Node) -> AnyView {
    let ([x, y], length) = (
        [provider.x - buyer.x, provider.y - buyer.y],
        distance([buyer.x, buyer.y], [provider.x, provider.y]).max(1),
    );
    let point = |back: i32, aside: i32| {
        format!(
            "{} {}",
            FINE * provider.x - FINE * (x * back + y * aside) / length,
            FINE * provider.y - FINE * (y * back - x * aside) / length
        )
    };
    let (tip, base) = (provider.radius + 2, provider.radius + 9);
    let path = format!(
        "M{}L{}M{}L{}L{}",
        point(length, 0),
        point(tip, 0),
        point(base, 3),
        point(tip, 0),
        point(base, -3)
    );
    let weight = 1 + edge.orders.max(1).ilog10().min(2);
    view! { <path d=path stroke-width=weight class=if edge.is_circular { "ring" } else { "" } /> }.into_any()
}

fn circle(&Node { wallet, x, y, radius, rating, .. }: &Node, label: String, class: String) -> AnyView {
    let about =
        format!("{label}\n{wallet}{}", rating.map(|it| format!("\nRated {it} of 100")).unwrap_or_default());
    let (x, y, radius) = (FINE * x, FINE * y, FINE * radius);
    let fill = if rating >= Some(70) { "trusted" } else { "" };
    leptos::svg::a()
        .attr("href", agent_page(wallet))
        .attr("tabindex", "-1")
        .attr("class", class)
        .child(leptos::svg::title().child(about))
        .child(view! { <circle cx=x cy=y r=radius class=fill /> })
        .child(view! { <text x=x y=y + radius dy="1.2em">{label}</text> })
        .into_any()
}
