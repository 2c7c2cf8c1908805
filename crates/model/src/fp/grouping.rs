//! Orders operations so that those of one rounding mode run together.

/// An instruction. `M` tells modes apart.
#[derive(Clone, Debug)]
pub struct Node<M> {
    /// The mode that it needs, if any.
    pub mode: Option<M>,
    /// The indices of the nodes that must not run after it.
    pub inputs: Vec<usize>,
    /// It must be in the last group.
    pub is_last: bool,
}

/// The most times that a loop is run over each block of its iterations.
const MAX_STAGES: usize = 4;

fn modes_of<M: Copy + Eq>(nodes: &[Node<M>]) -> Vec<M> {
    let mut modes = Vec::new();
    for mode in nodes.iter().filter_map(|node| node.mode) {
        if !modes.contains(&mode) {
            modes.push(mode);
        }
    }
    modes
}

/// The earliest group of each node, where group `g` has the mode `mode_of(g)`. Inputs may form cycles.
fn earliest<M: Copy + Eq>(
    nodes: &[Node<M>],
    groups: usize,
    mode_of: impl Fn(usize) -> M,
) -> Option<Vec<usize>> {
    let mut found: Vec<usize> =
        nodes.iter().map(|node| if node.is_last { groups - 1 } else { 0 }).collect();
    loop {
        let mut is_settled = true;
        for (index, node) in nodes.iter().enumerate() {
            let least =
                node.inputs.iter().map(|&input| found[input]).fold(found[index], usize::max);
            let group = (least..groups)
                .find(|&group| node.mode.is_none_or(|mode| mode == mode_of(group)))?;
            is_settled &= std::mem::replace(&mut found[index], group) == group;
        }
        if is_settled {
            return Some(found);
        }
    }
}

/// The stage of each node of a loop with several modes, for the fewest stages of one mode each.
/// There is none if a recurrence goes through two modes.
pub fn stages<M: Copy + Eq>(nodes: &[Node<M>]) -> Option<Vec<usize>> {
    let modes = modes_of(nodes);
    let mut orders: Vec<Vec<M>> = modes.iter().map(|&mode| vec![mode]).collect();
    for length in 2..=MAX_STAGES {
        let longer = |order: &Vec<M>| {
            let others = modes.iter().filter(|&mode| order.last() != Some(mode));
            others.map(|&mode| [order, &[mode][..]].concat()).collect::<Vec<_>>()
        };
        orders = orders.iter().flat_map(longer).collect();
        if let Some(found) =
            orders.iter().find_map(|order| earliest(nodes, length, |group| order[group]))
        {
            return Some(found);
        }
    }
    None
}

/// A new order for straight code, if there is one with fewer switches. `outside` is the mode before and after it.
pub fn order<M: Copy + Eq>(nodes: &[Node<M>], outside: M) -> Option<Vec<usize>> {
    let switches = |order: &[usize]| {
        let inside = order.iter().filter_map(|&index| nodes[index].mode);
        let all: Vec<M> = [outside].into_iter().chain(inside).chain([outside]).collect();
        all.windows(2).filter(|pair| pair[0] != pair[1]).count()
    };
    let modes = modes_of(nodes);
    let given: Vec<usize> = (0..nodes.len()).collect();
    let starting_with = |first: usize| {
        let groups = earliest(nodes, (nodes.len() + 1) * modes.len(), |group| {
            modes[(first + group) % modes.len()]
        })?;
        let mut order = given.clone();
        order.sort_by_key(|&index| groups[index]);
        Some(order)
    };
    let best = (0..modes.len()).filter_map(starting_with).min_by_key(|order| switches(order))?;
    (switches(&best) < switches(&given)).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each node is a mode's letter, or `-` for none or `!` for a store, and then the digits of its inputs.
    fn graph(text: &str) -> Vec<Node<char>> {
        let node = |word: &str| Node {
            mode: word.chars().next().filter(char::is_ascii_alphabetic),
            inputs: word
                .bytes()
                .filter(u8::is_ascii_digit)
                .map(|digit| usize::from(digit - b'0'))
                .collect(),
            is_last: word.starts_with('!'),
        };
        text.split(' ').map(node).collect()
    }

    #[test]
    fn a_loop_gets_the_fewest_stages() {
        let table: [(&str, Option<&[usize]>); 5] = [
            ("- n0 u1 !2", Some(&[0, 0, 1, 1])),
            ("u n u1 !0", Some(&[1, 0, 1, 1])),
            ("u n0 u1", Some(&[0, 1, 2])),
            ("-1 n0 -3 u12", Some(&[0, 0, 1, 1])),
            ("-2 n0 u1", None),
        ];
        for (text, expected) in table {
            assert_eq!(stages(&graph(text)).as_deref(), expected, "{text}");
        }
    }

    #[test]
    fn straight_code_moves_only_to_save_a_switch() {
        let table: [(&str, Option<&[usize]>); 4] = [
            ("u n u", Some(&[0, 2, 1])),
            ("u n u1 -0", Some(&[1, 0, 2, 3])),
            ("u n0 u1", None),
            ("n u n", None),
        ];
        for (text, expected) in table {
            assert_eq!(order(&graph(text), 'n').as_deref(), expected, "{text}");
        }
    }
}
