//! A closed line that lengthens, buckles and keeps clear of itself, after Anders Hoff's "Differential Line", and
//! Pedersen and Singh, "Organic Labyrinths and Mazes" (2006).
//!
//! Each node is thrust outward in proportion to the curvature there, so bends grow into folds. Stiffness keeps
//! the folds round, and they push each other apart. A side that has grown long is split. Lengths here are in gaps.

use flowfield::prelude::*;

use super::habitat::Habitat;

/// A longer side is split, and a shorter one is merged into a node.
const LONGEST: f32 = 0.5;
const SHORTEST: f32 = 0.23;
/// Two parts of the line push each other within this distance.
const REACH: f32 = 1.4;
/// They never move closer than this. Two sides can cross only if their ends come within `LONGEST` / √2.
const CORE: f32 = 0.45;
/// The most that a node moves in a pass.
const TOP_SPEED: f32 = 0.125;
/// The distance within which a wall pushes.
const CUSHION: f32 = 0.5;

const STIFFNESS: f32 = 0.06;
const REPULSION: f32 = 0.07;
/// The share of its velocity that a node keeps from pass to pass.
const INERTIA: f32 = 0.7;
/// A weaker force moves nothing, which stills the packed folds.
const FRICTION: f32 = 0.0004;
/// Outside the mask the thrust is a pull, so the line draws back until it is taut.
const WITHERING: f32 = -0.35;
/// How far a flow of length 1 carries a node in a pass.
const DRAG: f32 = 0.065;
/// Outside the mask the gap is narrower too, so that a runner is slim.
const RUNNER_GAP: f32 = 0.55;
const MIN_NODES: usize = 8;

/// How the line grows at a place.
#[derive(Clone, Copy, Default)]
pub struct Site {
    /// The distance between folds, in canvas units.
    pub gap: f32,
    /// The share of each move that is made, from 0 to 1.
    pub pace: f32,
    /// How hard a bend is thrust outward.
    pub thrust: f32,
    /// The flow that carries the line, and along which its folds run.
    pub flow: Point,
}

#[derive(Clone, Copy, Default)]
struct Node {
    at: Point,
    velocity: Point,
    /// About the last step at which it was part of a growing tip.
    born: f32,
    site: Site,
    /// The push of the walls, and the distance to them in canvas units.
    wall: Point,
    clearance: f32,
}

#[derive(Clone, Default)]
pub struct Line {
    nodes: Vec<Node>,
}

impl Line {
    /// A ring with some roughness, from which the first folds start.
    pub fn ring(center: Point, radius: f32, gap: f32, random: &mut Random) -> Self {
        let count = ((8.0 * radius / (LONGEST * gap)) as usize).max(MIN_NODES);
        let node = |i| {
            let way = Point::from_turns(i as f32 / count as f32);
            let at = center + way * radius * random.range(0.93..1.07);
            Node { at, site: Site { gap, ..Site::default() }, ..Node::default() }
        };
        Self { nodes: (0..count).map(node).collect() }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn points(&self) -> Vec<Point> {
        self.nodes.iter().map(|node| node.at).collect()
    }

    /// About the step at which a point grew.
    pub fn born(&self, index: usize) -> f32 {
        self.nodes[index].born
    }

    /// Has each node read the conditions where it lies. Once serves for all the passes of a step.
    pub fn survey(
        &mut self,
        cx: &Context,
        habitat: &Habitat,
        site: &(dyn Fn(Point) -> Site + Sync),
    ) {
        cx.each(&mut self.nodes, |node, _| {
            let (mut here, clearance) = (site(node.at), habitat.clearance(node.at));
            if clearance < 0.0 {
                here = Site {
                    gap: RUNNER_GAP * here.gap,
                    thrust: WITHERING,
                    flow: Point::ZERO,
                    ..here
                };
            }
            // A sudden change would leave sides too long for the core to keep them apart.
            here.gap = lerp(node.site.gap, here.gap, 0.1);
            // Far outside, a gentler push sweeps strays back in. A runner lies along it, and so stays in place.
            let depth = (CUSHION - clearance / habitat.gap).min(CUSHION);
            let depth = if clearance < -habitat.gap { 0.4 * depth } else { depth };
            let wall = if depth > 0.0 { habitat.inward(node.at) * depth } else { Point::ZERO };
            *node = Node { site: here, wall, clearance, ..*node };
        });
    }

    /// Moves every node once. `now` is the step of growth.
    pub fn relax(&mut self, cx: &Context, habitat: &Habitat, now: f32) {
        let widest = self.nodes.iter().map(|node| node.site.gap).fold(0.0, f32::max);
        let pass = Pass {
            old: &self.nodes,
            neighbours: Neighbours::new(&self.points(), REACH * widest),
            habitat,
            now,
        };
        let mut moved: Vec<_> = self.nodes.iter().copied().enumerate().collect();
        cx.each(&mut moved, |(index, node), _| pass.advance(*index, node));
        self.nodes = moved.into_iter().map(|(_, node)| node).collect();
    }

    /// Splits the long sides, as far as a limit of points, and merges the short ones.
    pub fn resample(&mut self, limit: usize) {
        let old = std::mem::take(&mut self.nodes);
        let mut count = old.len();
        self.nodes.reserve(count + count / 8);
        let mut indices = 0..old.len();
        while let Some(i) = indices.next() {
            let (from, to) = (&old[i], around(&old, i, 1));
            let side = from.at.distance(to.at) / from.site.gap.min(to.site.gap);
            let middle = || {
                // The four-point rule puts it on the curve, where the chord's middle would leave a dent.
                let bulge = from.at - around(&old, i, -1).at + (to.at - around(&old, i, 2).at);
                let at = from.at.lerp(to.at, 0.5) + bulge / 16.0;
                let (velocity, born) =
                    (from.velocity.lerp(to.velocity, 0.5), lerp(from.born, to.born, 0.5));
                Node { at, velocity, born, ..*from }
            };
            if side > LONGEST && count < limit {
                self.nodes.extend([*from, middle()]);
                count += 1;
            } else if side < SHORTEST && count > MIN_NODES && indices.next().is_some() {
                self.nodes.push(middle());
                count -= 1;
            } else {
                self.nodes.push(*from);
            }
        }
    }

    /// Draws the nearest node out into a thin loop that ends at a place. No node is nearer to the place, so the
    /// loop crosses no other part. It does nothing if the line is there already, or a wall is in the way.
    pub fn reach(&mut self, place: Point, habitat: &Habitat, limit: usize) {
        let distances = self.nodes.iter().map(|node| (node.at - place).dot(node.at - place));
        let Some((i, _)) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)) else { return };
        let (root, [before, after]) =
            (self.nodes[i], [-1, 1].map(|by| around(&self.nodes, i, by).at));
        let (gap, way) = (root.site.gap, (place - root.at).normalize());
        let sides = (root.at.distance(place) / (0.8 * LONGEST * gap)).ceil() as usize;
        let along = |from: Point, to: Point| {
            (1..=sides).map(move |k| from.lerp(to, k as f32 / sides as f32))
        };
        let is_open = || along(root.at, place).all(|at| habitat.to_wall(at) > 0.4 * gap);
        if root.at.distance(place) < gap || self.len() + 2 * sides > limit || !is_open() {
            return;
        }
        let half =
            way.perpendicular() * (0.35 * gap).copysign(way.perpendicular().dot(after - before));
        let out = along(before, place - half).chain([place + way * 0.25 * gap]);
        let places = out.chain(along(after, place + half).rev());
        self.nodes.splice(i..=i, places.map(|at| Node { at, velocity: Point::ZERO, ..root }));
    }
}

/// The line as it was before a pass, which every node reads while it moves.
struct Pass<'a> {
    old: &'a [Node],
    neighbours: Neighbours,
    habitat: &'a Habitat,
    now: f32,
}

impl Pass<'_> {
    fn advance(&self, index: usize, node: &mut Node) {
        let Site { gap, pace, thrust, flow } = node.site;
        let [far_back, back, ahead, far_ahead] =
            [-2, -1, 1, 2].map(|by| (around(self.old, index, by).at - node.at) / gap);
        let tangent = (ahead - back).normalize();
        let normal = tangent.perpendicular();

        let curvature = (back.normalize() + ahead.normalize()).dot(normal).clamp(-0.6, 0.6);
        // A tip that heads along the flow is thrust harder, and a bend across it less, so the folds line up.
        let [facing, lying] = [normal, tangent].map(|way| (flow * 3.0).limit(1.0).dot(way));
        let thrust = thrust * (1.0 + facing * facing - 0.62 * lying * lying);
        // Where nodes are crowded the stiffness spans less of the line, and a full thrust would wrinkle it.
        let spacing = ((back.length() + ahead.length()) / (1.5 * LONGEST)).min(1.0);
        let thrust = thrust.min(thrust * spacing * spacing);
        let straightening = ((back + ahead) * 4.0 - far_back - far_ahead) * STIFFNESS;
        let (repulsion, nearest) = self.repulsion(index, node);
        let sideways =
            (straightening + repulsion + node.wall * 0.3).dot(normal) - 0.4 * thrust * curvature;
        // Along the line, a node only keeps half way between its two neighbours.
        let force = normal * sideways + tangent * (0.25 * (back + ahead).dot(tangent));
        let force = force - force.limit(FRICTION);

        node.velocity = (node.velocity * INERTIA + force).limit(TOP_SPEED);
        let mut step = (node.velocity + flow * DRAG).limit(TOP_SPEED) * (pace * gap);
        if nearest < (CORE + 2.0 * TOP_SPEED) * gap {
            step = self.free_part(index, node, step);
        }
        // The clearance was read up to eight passes ago.
        if node.clearance < 2.0 * gap && self.is_blocked(node.at, node.at + step) {
            (step, node.velocity) = (Point::ZERO, Point::ZERO);
        }
        node.at += step;

        let beside = 0.5 * (around(self.old, index, -1).born + around(self.old, index, 1).born);
        let haste = smoothstep(-4.0 * curvature * node.velocity.dot(normal) / TOP_SPEED - 0.5);
        node.born = lerp(lerp(node.born, beside, 0.1), self.now, 0.3 * haste);
    }

    /// The push of the other parts of the line, and the canvas units to the nearest.
    fn repulsion(&self, index: usize, node: &Node) -> (Point, f32) {
        self.others(index).fold((Point::ZERO, f32::MAX), |(push, nearest), other| {
            let reach = REACH * 0.5 * (node.site.gap + self.old[other.index].site.gap);
            let distance = other.distance.max(1e-3 * reach);
            let strength = REPULSION * (reach - distance).max(0.0) / (reach * distance);
            (push - other.offset * strength, nearest.min(distance))
        })
    }

    /// The part of a step that keeps a node out of all the cores. Of the room between two nodes, each may use half.
    fn free_part(&self, index: usize, node: &Node, step: Point) -> Point {
        let limits = || {
            self.others(index).map(|other| {
                let core = CORE * node.site.gap.max(self.old[other.index].site.gap);
                (other.offset.normalize(), 0.5 * (other.distance - core).max(0.0))
            })
        };
        // It slides past what is in its way, or the line would jam. That may bring it against something else.
        let slid = limits()
            .fold(step, |step, (way, room)| step - way * (1.05 * (step.dot(way) - room)).max(0.0));
        limits().fold(
            slid,
            |step, (way, room)| {
                if step.dot(way) > room { step * (room / step.dot(way)) } else { step }
            },
        )
    }

    /// Whether a move takes a node through a wall or out of the mask. One that is beyond already may go where it will.
    fn is_blocked(&self, from: Point, to: Point) -> bool {
        let skin = 0.15 * self.habitat.gap;
        [Habitat::to_wall, Habitat::clearance].iter().any(|distance| {
            let after = distance(self.habitat, to);
            after < skin && distance(self.habitat, from) > after.max(0.0)
        })
    }

    /// The nodes near to one, but for the two on each side of it, which the stiffness keeps in their places.
    fn others(&self, index: usize) -> impl Iterator<Item = Neighbour> {
        let apart = 3..self.old.len() - 2;
        self.neighbours
            .near(self.old[index].at)
            .filter(move |other| apart.contains(&other.index.abs_diff(index)))
    }
}

/// The node that lies a few places on from another, or back.
fn around(nodes: &[Node], index: usize, by: isize) -> &Node {
    let wrapped = || &nodes[(index + nodes.len()).wrapping_add_signed(by) % nodes.len()];
    nodes.get(index.wrapping_add_signed(by)).unwrap_or_else(wrapped)
}

/// A smooth closed curve, as points that stray from it by at most `tolerance`, each with the index of its corner.
/// It is a quadratic B-spline, which only cuts the polygon's corners, and so cannot swing out across another part.
pub fn curve(corners: &[Point], tolerance: f32) -> (Vec<Point>, Vec<usize>) {
    let (mut points, mut indices) = (Vec::new(), Vec::new());
    let mut before = corners.last().copied().unwrap_or_default();
    for (i, (&corner, &after)) in corners.iter().zip(corners.iter().cycle().skip(1)).enumerate() {
        let (from, to) = (before.lerp(corner, 0.5), corner.lerp(after, 0.5));
        let bulge = 0.5 * corner.distance(from.lerp(to, 0.5));
        let pieces = 1 + (bulge / tolerance).sqrt() as usize;
        let shares = (0..pieces).map(|piece| piece as f32 / pieces as f32);
        points.extend(shares.map(|t| from.lerp(corner, t).lerp(corner.lerp(to, t), t)));
        indices.resize(points.len(), i);
        before = corner;
    }
    points.extend(points.first().copied());
    indices.resize(points.len(), 0);
    (points, indices)
}
