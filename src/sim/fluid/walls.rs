//! A fluid's obstacles as its two grids see them.
//!
//! A fine cell is solid or open. A face of a coarse cell is open by the share of its fine cells that are, which
//! lets water slide along a slanting wall: Batty, Bertails and Bridson, "A Fast Variational Framework for
//! Accurate Solid-Fluid Coupling" (2007).

use super::layout::{Layout, RATIO};
use super::multigrid::Level;
use super::obstacles::OPEN;
use super::plane::Plane;
use super::water::MAX_SPEED;
use crate::math::Point;

/// The fine cells from which a cell's dye may come in one step.
const REACH: u8 = MAX_SPEED as u8 * RATIO as u8 + 2;
/// The bits of a [`Block`] that are its first column, and its first row.
const COLUMN: Block = 0x1111;
const ROW: Block = 0x000f;

/// A bit for each fine cell of a coarse one, row by row.
type Block = u16;

pub(crate) struct Walls {
    layout: Layout,
    /// How much of each fine cell is open, from 0 to [`OPEN`].
    pub openness: Vec<u8>,
    /// For each fine cell, the moves that a king would take to reach a solid one, up to 255.
    room: Vec<u8>,
    /// For each fine row, the column and the room of each cell that is within reach of a solid one.
    near: Vec<Vec<(u32, u8)>>,
    pub(super) levels: Vec<Level>,
}

impl Walls {
    pub(super) fn new(water: Layout, openness: Vec<u8>) -> Self {
        let layout = water.refined();
        let room = room(&openness, layout.columns);
        let near = |row: &[u8]| {
            let inner = (0..).zip(row.iter().copied()).take(row.len() - RATIO).skip(RATIO);
            inner.filter(|&(_, room)| room <= REACH).collect()
        };
        let near = room.chunks(layout.columns).map(near).collect();
        let [across, down] = faces(water, &room);
        Self { layout, openness, room, near, levels: Level::hierarchy(across, down) }
    }

    #[inline]
    pub fn is_solid(&self, cell: usize) -> bool {
        self.room[cell] == 0
    }

    pub(super) fn near(&self, y: usize) -> &[(u32, u8)] {
        &self.near[y]
    }

    pub(super) fn is_empty(&self) -> bool {
        self.near.iter().all(Vec::is_empty)
    }

    /// The canvas units to the nearest wall, and negative inside one. Further than a cell away it may be too low.
    pub(super) fn distance(&self, point: Point) -> f32 {
        let cells = |i: usize| match self.room[i] {
            0 | 1 => f32::from(self.openness[i]) / f32::from(OPEN) - 0.5,
            room => f32::from(room) - 1.0,
        };
        self.layout.between(self.layout.place(point), cells) * self.layout.cell
    }
}

/// Two sweeps of a chessboard distance transform: Rosenfeld and Pfaltz (1966).
fn room(openness: &[u8], columns: usize) -> Vec<u8> {
    let mut room: Vec<u8> =
        openness.iter().map(|&open| if open > OPEN / 2 { u8::MAX } else { 0 }).collect();
    if !room.contains(&0) {
        return room;
    }
    for _ in 0..2 {
        for start in (columns..room.len()).step_by(columns) {
            let (above, row) = room[start - columns..start + columns].split_at_mut(columns);
            for (own, [a, b, c]) in row[1..].iter_mut().zip(above.array_windows()) {
                *own = (*own).min(a.min(b).min(c).saturating_add(1));
            }
            let mut left = u8::MAX;
            for own in row {
                left = left.saturating_add(1).min(*own);
                *own = left;
            }
        }
        room.reverse();
    }
    room
}

/// The open share of each coarse cell's left face, and of its top face.
fn faces(water: Layout, room: &[u8]) -> [Plane; 2] {
    let Layout { columns, rows, .. } = water;
    let block = |i: usize| {
        let first = (i / columns * RATIO * columns + i % columns) * RATIO;
        let bit =
            |k: usize| Block::from(room[first + k / RATIO * RATIO * columns + k % RATIO] > 0) << k;
        largest_part((0..RATIO * RATIO).map(bit).sum())
    };
    let blocks: Vec<_> = (0..water.count()).map(block).collect();
    let share = |open: Block| open.count_ones() as f32 / RATIO as f32;
    let across = Plane::from_fn(columns, rows, &|x, y| match y * columns + x {
        _ if x == 0 || y == 0 || y == rows - 1 => 0.0,
        i => share((blocks[i - 1] >> (RATIO - 1)) & blocks[i] & COLUMN),
    });
    let down = Plane::from_fn(columns, rows, &|x, y| match y * columns + x {
        _ if x == 0 || y == 0 || x == columns - 1 => 0.0,
        i => share((blocks[i - columns] >> (RATIO * (RATIO - 1))) & blocks[i] & ROW),
    });
    [across, down]
}

/// The largest connected part of a block. A coarse cell has one pressure, so if a thin wall cuts it in two, water
/// would pass through unless one side were closed.
fn largest_part(mut open: Block) -> Block {
    if open == Block::MAX {
        return open;
    }
    let mut largest: Block = 0;
    while open != 0 {
        let (mut part, mut before) = (1 << open.trailing_zeros(), 0);
        while part != before {
            before = part;
            let sideways = ((part << 1) & !COLUMN) | ((part & !COLUMN) >> 1);
            part = (part | sideways | (part << RATIO) | (part >> RATIO)) & open;
        }
        open &= !part;
        if part.count_ones() > largest.count_ones() {
            largest = part;
        }
    }
    largest
}
