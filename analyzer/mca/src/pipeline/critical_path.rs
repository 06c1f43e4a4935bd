//! The costliest chain of waits through a loop.
//!
//! The graph has three copies of the block, so a chain can enter the middle one from the iteration before
//! and leave it for the one after. Every edge goes forward, so there are no cycles.

use std::collections::VecDeque;

use backlit_mca_format::Register;

use crate::tables;

/// Why one instruction waited for another.
#[derive(Clone, Copy)]
pub(crate) enum Cause {
    Register(Register),
    Memory,
    /// The resource's bit.
    Resource(u64),
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// A place in the three copies of the block.
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) cause: Cause,
    /// LLVM's number for the register or the resource. Edges that share it and their ends are one.
    pub(crate) code: u64,
    /// How often the wait happened.
    pub(crate) count: u64,
    cost: u64,
}

#[derive(Clone)]
pub(super) struct Graph {
    block_length: usize,
    /// By the node that they leave.
    edges: Vec<Vec<Edge>>,
    /// Those that have been looked up. A block makes others wait for few.
    register_codes: Vec<(Register, u64)>,
}

impl Graph {
    pub(super) fn new(block_length: usize) -> Self {
        Self { block_length, edges: vec![Vec::new(); 3 * block_length], register_codes: Vec::new() }
    }

    /// `from` and `to` are places in the block.
    pub(super) fn add(&mut self, from: usize, to: usize, cause: Cause, cost: u64) {
        let code = match cause {
            Cause::Register(register) => self.code_of(register),
            Cause::Memory => 0,
            Cause::Resource(bit) => bit,
        };
        let copies: &[(usize, usize)] = if from >= to { &[(0, 1), (1, 2)] } else { &[(1, 1)] };
        for (from_copy, to_copy) in copies {
            let (from, to) = (from + from_copy * self.block_length, to + to_copy * self.block_length);
            match self.edges[from].iter_mut().find(|edge| edge.to == to && edge.code == code) {
                Some(edge) => (edge.cost, edge.count) = (edge.cost + cost, edge.count + 1),
                None => self.edges[from].push(Edge { from, to, cause, code, count: 1, cost }),
            }
        }
    }

    fn code_of(&mut self, register: Register) -> u64 {
        if let Some(&(_, code)) = self.register_codes.iter().find(|(known, _)| *known == register) {
            return code;
        }
        let code = tables::register_number(register);
        self.register_codes.push((register, code));
        code
    }

    /// Adds the waits since `earlier` another `times` times.
    pub(super) fn repeat_since(&mut self, earlier: &Self, times: u64) {
        for (edges, earlier) in self.edges.iter_mut().zip(&earlier.edges) {
            for (at, edge) in edges.iter_mut().enumerate() {
                let (cost, count) = earlier.get(at).map_or((0, 0), |then| (then.cost, then.count));
                edge.cost += (edge.cost - cost) * times;
                edge.count += (edge.count - count) * times;
            }
        }
    }

    /// Waits that happen in a tenth of the iterations or fewer are left out.
    pub(super) fn critical_path(mut self, iterations: u32) -> Vec<Edge> {
        let mut unvisited_before = vec![0; self.edges.len()];
        for edges in &mut self.edges {
            // LLVM keeps, unexamined, the edge that takes the place of one that it drops.
            let mut at = 0;
            while let Some(edge) = edges.get(at) {
                if 10 * edge.count <= u64::from(iterations) {
                    edges.swap_remove(at);
                }
                at += 1;
            }
            edges.iter().for_each(|edge| unvisited_before[edge.to] += 1);
        }
        // By node: the cost of the costliest chain that ends there, and its last edge. Of equal chains the
        // first stays, so the order of visits, breadth first, is part of the result.
        let mut best: Vec<(u64, Option<Edge>)> = vec![(0, None); self.edges.len()];
        let mut queue: VecDeque<_> =
            (0..self.edges.len()).filter(|&node| unvisited_before[node] == 0).collect();
        while let Some(node) = queue.pop_front() {
            for edge in &self.edges[node] {
                if best[node].0 + edge.cost > best[edge.to].0 {
                    best[edge.to] = (best[node].0 + edge.cost, Some(*edge));
                }
                unvisited_before[edge.to] -= 1;
                if unvisited_before[edge.to] == 0 {
                    queue.push_back(edge.to);
                }
            }
        }
        let last = best.iter().rev().max_by_key(|(cost, _)| *cost).and_then(|(_, edge)| *edge);
        let mut path: Vec<_> = std::iter::successors(last, |edge| best[edge.from].1).collect();
        path.reverse();
        path
    }
}
