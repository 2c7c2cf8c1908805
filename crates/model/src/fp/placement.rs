//! Chooses the rounding mode in force at each point of a function, so that it changes as seldom as possible.
//!
//! Points are nodes. Some are pinned to a mode, and an edge between two nodes in different modes costs the frequency
//! with which control takes it. That is a multiway cut. Expansion moves, each one minimum cut, solve it exactly for
//! two modes and within a factor of two for more.

use std::collections::VecDeque;

/// The cost of an edge on which no switch can be placed.
pub const UNBREAKABLE: u128 = 1 << 96;

/// A graph of program points, over modes of type `M`.
#[derive(Debug)]
pub struct Problem<M> {
    pins: Vec<Option<M>>,
    edges: Vec<(usize, usize, u128)>,
}

impl<M> Default for Problem<M> {
    fn default() -> Self {
        Self { pins: Vec::new(), edges: Vec::new() }
    }
}

impl<M: Copy + PartialEq> Problem<M> {
    /// Adds a point, which must be in the mode `pin` if there is one.
    pub fn point(&mut self, pin: Option<M>) -> usize {
        self.pins.push(pin);
        self.pins.len() - 1
    }

    pub fn connect(&mut self, from: usize, to: usize, cost: u128) {
        self.edges.push((from, to, cost));
    }

    fn cost(&self, modes: &[M]) -> u128 {
        self.edges.iter().filter(|&&(a, b, _)| modes[a] != modes[b]).map(|edge| edge.2).sum()
    }

    /// The mode of each point. A point stays in `initial` unless leaving it saves a switch.
    pub fn solve(&self, initial: M) -> Vec<M> {
        let mut modes: Vec<M> = self.pins.iter().map(|pin| pin.unwrap_or(initial)).collect();
        let mut candidates = Vec::new();
        for &mode in &modes {
            if !candidates.contains(&mode) {
                candidates.push(mode);
            }
        }
        loop {
            let before = self.cost(&modes);
            for &mode in &candidates {
                self.expand(&mut modes, mode);
            }
            if self.cost(&modes) == before {
                return modes;
            }
        }
    }

    /// Moves to `mode` the smallest set of points that lowers the cost most.
    fn expand(&self, modes: &mut [M], mode: M) {
        // Points left on the source's side of the cut take the mode.
        let (source, sink) = (modes.len(), modes.len() + 1);
        let node = |point: usize| match self.pins[point] {
            _ if modes[point] == mode => source,
            Some(_) => sink,
            None => point,
        };
        let mut network = Network::new(modes.len() + 2);
        for &(a, b, cost) in &self.edges {
            if modes[a] == modes[b] || modes[a] == mode || modes[b] == mode {
                network.add(node(a), node(b), cost, cost);
            } else {
                // The switch stays unless both ends move.
                network.add(source, node(a), cost, 0);
                network.add(node(a), node(b), cost, 0);
            }
        }
        let moved = network.source_side(source, sink);
        for (point, current) in modes.iter_mut().enumerate() {
            if moved[point] {
                *current = mode;
            }
        }
    }
}

/// A flow network. Arc `i ^ 1` is the reverse of arc `i`.
struct Network {
    outgoing: Vec<Vec<usize>>,
    arcs: Vec<(usize, u128)>,
}

impl Network {
    fn new(nodes: usize) -> Self {
        Self { outgoing: vec![Vec::new(); nodes], arcs: Vec::new() }
    }

    fn add(&mut self, from: usize, to: usize, capacity: u128, reverse_capacity: u128) {
        for (from, to, capacity) in [(from, to, capacity), (to, from, reverse_capacity)] {
            self.outgoing[from].push(self.arcs.len());
            self.arcs.push((to, capacity));
        }
    }

    /// The smallest source side of a minimum cut, by Dinic's algorithm.
    fn source_side(mut self, source: usize, sink: usize) -> Vec<bool> {
        loop {
            let depths = self.depths(source);
            if depths[sink].is_none() {
                return depths.iter().map(Option::is_some).collect();
            }
            self.saturate_shortest_paths(source, sink, &depths);
        }
    }

    fn depths(&self, source: usize) -> Vec<Option<usize>> {
        let mut depths = vec![None; self.outgoing.len()];
        depths[source] = Some(0);
        let mut queue = VecDeque::from([(source, 0)]);
        while let Some((node, depth)) = queue.pop_front() {
            for &(to, capacity) in self.outgoing[node].iter().map(|&arc| &self.arcs[arc]) {
                if capacity > 0 && depths[to].is_none() {
                    depths[to] = Some(depth + 1);
                    queue.push_back((to, depth + 1));
                }
            }
        }
        depths
    }

    fn saturate_shortest_paths(&mut self, source: usize, sink: usize, depths: &[Option<usize>]) {
        let mut tried = vec![0; self.outgoing.len()];
        let mut path: Vec<usize> = Vec::new();
        loop {
            let node = path.last().map_or(source, |&arc| self.arcs[arc].0);
            if node == sink {
                let flow = path.iter().map(|&arc| self.arcs[arc].1).min().unwrap_or(0);
                for arc in path.drain(..) {
                    self.arcs[arc].1 -= flow;
                    self.arcs[arc ^ 1].1 += flow;
                }
            } else if let Some(&arc) = self.outgoing[node].get(tried[node]) {
                let (to, capacity) = self.arcs[arc];
                if capacity > 0 && depths[to] == Some(path.len() + 1) {
                    path.push(arc);
                } else {
                    tried[node] += 1;
                }
            } else if let Some(arc) = path.pop() {
                tried[self.arcs[arc ^ 1].0] += 1;
            } else {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_switch_leaves_the_loop() {
        let mut problem = Problem::default();
        let [entry, header, body, latch, exit] =
            [Some('n'), None, Some('u'), None, Some('n')].map(|pin| problem.point(pin));
        for (from, to, cost) in
            [(entry, header, 1), (header, body, 16), (header, latch, 16), (body, latch, 16)]
        {
            problem.connect(from, to, cost);
        }
        problem.connect(latch, header, 31);
        problem.connect(latch, exit, 1);
        assert_eq!(problem.solve('n'), ['n', 'u', 'u', 'u', 'n']);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_cost_is_near_that_of_an_exhaustive_search(
            kinds in 2..=3usize,
            pins in prop::collection::vec(prop::option::of(0..6usize), 6),
            edges in prop::collection::vec((0..6usize, 0..6usize, 1..20u128), 0..14),
        ) {
            let problem = Problem { pins: pins.iter().map(|pin| pin.map(|mode| mode % kinds)).collect(), edges };
            let assignment = |code: usize| -> Vec<usize> {
                (0..6).zip(&problem.pins).map(|(point, pin)| pin.unwrap_or(code / kinds.pow(point) % kinds)).collect()
            };
            let best = (0..kinds.pow(6)).map(|code| problem.cost(&assignment(code))).min().unwrap();
            let modes = problem.solve(0);
            prop_assert!(problem.pins.iter().zip(&modes).all(|(pin, mode)| pin.is_none_or(|pin| pin == *mode)));
            let allowed = if kinds == 2 { best } else { 2 * best };
            prop_assert!(problem.cost(&modes) <= allowed);
        }
    }
}
