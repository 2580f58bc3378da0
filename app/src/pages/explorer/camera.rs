//! The part of a graph that is in view.

use capo_core::reputation::Node;

/// Of a unit of the graph, so that panning stays smooth when it is zoomed in.
pub(super) const FINE: i32 = 16;
/// Around the nodes, for their labels.
const MARGIN: [i32; 2] = [90, 45];
/// In sixteenths of a unit to a hundred pixels.
const CLOSEST: i32 = 300;
const FARTHEST: i32 = 16_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Camera {
    /// The point in the middle.
    centre: [i32; 2],
    /// What a hundred pixels cover.
    scale: i32,
}

impl Camera {
    /// Shows every node in a frame of this many pixels, and never magnifies a small graph much.
    pub(super) fn fitting(nodes: &[Node], frame: [i32; 2]) -> Self {
        let span = |axis: usize| {
            let places = nodes.iter().map(|node| [node.x, node.y][axis]);
            let (low, high) = (places.clone().min().unwrap_or(0), places.max().unwrap_or(0));
            (FINE * (low + high) / 2, 100 * FINE * (high - low + 2 * MARGIN[axis]) / frame[axis].max(1))
        };
        let [(x, across), (y, down)] = [0, 1].map(span);
        Self { centre: [x, y], scale: across.max(down).clamp(80 * FINE, FARTHEST) }
    }

    pub(super) fn on(self, node: &Node) -> Self {
        Self { centre: [FINE * node.x, FINE * node.y], scale: self.scale.min(70 * FINE) }
    }

    /// Follows a drag of this many pixels.
    pub(super) fn dragged(self, pixels: [i32; 2]) -> Self {
        Self { centre: [0, 1].map(|axis| self.centre[axis].saturating_sub(self.units(pixels[axis]))), ..self }
    }

    /// Scales to this percentage, and keeps still the point that is `from_centre` pixels from the middle.
    pub(super) fn zoomed(self, percent: i32, from_centre: [i32; 2]) -> Self {
        let moved = self.dragged(from_centre.map(|pixels| -pixels));
        Self { scale: (self.scale * 100 / percent.max(1)).clamp(CLOSEST, FARTHEST), ..moved }
            .dragged(from_centre)
    }

    pub(super) fn units(self, pixels: i32) -> i32 {
        pixels.saturating_mul(self.scale) / 100
    }

    pub(super) fn view_box(self, frame: [i32; 2]) -> String {
        let ([x, y], [width, height]) = (self.centre, frame.map(|pixels| self.units(pixels)));
        format!("{} {} {width} {height}", x.saturating_sub(width / 2), y.saturating_sub(height / 2))
    }
}
