//! Which parts of a function are cloned, and for which targets. Everything here is plain values.

use tailor_model::arch::Architecture;
use tailor_model::target::Target;

/// So many instructions around the loops that gain are copied with them, to cross dispatch less often.
const MAX_PADDING: f64 = 30.0;

/// The same directly around innermost loops, whose checks for overlap can then be made once for all rows.
const MAX_ROW_PADDING: f64 = 90.0;

/// A loop that runs fewer instructions than this could not pay for a call of its own.
const MIN_WORK: f64 = 300.0;

/// A function is copied whole only if no more than this lies around its loops, or it has none that promises.
const MAX_SET_UP: f64 = 300.0;

/// A clone must save this share of what would run instead.
const MIN_SHARE: f64 = 0.08;

/// The same, if that is another clone.
const MIN_FURTHER_SHARE: f64 = 0.12;

/// The same, if that clone has vectors as wide. The cost model overrates what is then left to gain.
const MIN_NARROW_SHARE: f64 = 0.35;

/// The same, if few CPUs would run it.
const MIN_RARE_SHARE: f64 = 0.6;

/// A loop with the loops in it, or else the whole function.
#[derive(Default, Debug)]
pub struct Region {
    /// Which loop this is, if it is one.
    pub index: Option<usize>,
    /// In instructions, with the inner loops.
    pub size: f64,
    /// About how many instructions run each time that it is entered.
    pub work: f64,
    /// Why its own code, outside inner loops, may gain. This follows "because".
    pub promise: Option<String>,
    /// Why it cannot be cloned as one.
    pub obstacle: Option<&'static str>,
    /// Its own code makes a call, beside which dispatch costs nothing.
    pub has_call: bool,
    /// It is short, and so many values enter it that it only packs into vectors together with them.
    pub is_tied: bool,
    pub inner: Vec<Region>,
}

impl Region {
    /// The first promise in the region.
    pub fn reason(&self) -> Option<&str> {
        self.inner.iter().find_map(Self::reason).or(self.promise.as_deref())
    }

    /// The regions that promise, and that an obstacle keeps from every clone.
    pub fn hindered(&self) -> Vec<&Self> {
        let own = (self.promise.is_some() && self.obstacle.is_some()).then_some(self);
        own.into_iter().chain(self.inner.iter().flat_map(Self::hindered)).collect()
    }

    /// The regions to try first.
    fn candidates(&self) -> Vec<&Self> {
        let inner: Vec<_> = self.inner.iter().flat_map(Self::candidates).collect();
        let copied: f64 = inner.iter().map(|region| region.size).sum();
        let (rest, is_loop) = (self.size - copied, self.index.is_some());
        let has_short = inner.iter().any(|region| region.work < MIN_WORK || region.is_tied);
        let is_one = if self.promise.is_some() {
            is_loop || inner.is_empty() || rest <= MAX_SET_UP.max(copied)
        } else if has_short {
            rest <= MAX_PADDING.max(copied) || (is_loop && !self.has_call && rest <= MAX_SET_UP)
        } else {
            let has_rows = self.inner.iter().all(|region| region.inner.is_empty());
            let padding = if has_rows { MAX_ROW_PADDING } else { MAX_PADDING };
            is_loop && !inner.is_empty() && rest <= padding && !self.has_call
        };
        if is_one && self.obstacle.is_none() { vec![self] } else { inner }
    }

    /// The regions that gain, by what `trial` finds. Where a nest does not, its loops still may.
    pub fn choose<T>(&self, trial: &mut impl FnMut(&Self) -> Option<T>) -> Vec<(&Self, T)> {
        let mut chosen = Vec::new();
        for region in self.candidates() {
            if let Some(found) = (!region.is_tied).then(|| trial(region)).flatten() {
                chosen.push((region, found));
            } else if region.promise.is_some() || region.inner.len() > 1 {
                chosen.extend(region.inner.iter().flat_map(|inner| inner.choose(trial)));
            }
        }
        chosen
    }
}

/// The fewest targets that hold the gain, each with what it saves over the baseline.
///
/// `targets` and the result are in the order that dispatch tries them. `price` is slow, and so is
/// not asked about a level whose successor shows that it has nothing to offer.
/// `pays` says whether a saving over what would run instead is worth a clone.
pub fn keep<'t>(
    arch: &Architecture,
    targets: &'t [Target],
    is_listed: bool,
    baseline: f64,
    mut price: impl FnMut(&Target) -> f64,
    pays: impl Fn(f64) -> bool,
) -> Vec<(&'t Target, f64)> {
    let mut prices = vec![None; targets.len()];
    let mut price = |index: usize| *prices[index].get_or_insert_with(|| price(&targets[index]));
    let mut kept: Vec<(&Target, f64)> = Vec::new();
    for (index, target) in targets.iter().enumerate().rev() {
        let lower = kept.iter().find(|(lower, _)| target.features.contains(lower.features));
        let instead = lower.map_or(baseline, |&(_, saved)| baseline - saved);
        let widens = target.level.is_none_or(|level| {
            level == 0 || arch.levels[level].vector_bits > arch.levels[level - 1].vector_bits
        });
        let is_next = |level: usize| lower.is_some_and(|lower| lower.0.level == Some(level - 1));
        let share = match target.level {
            Some(level) if !is_listed && arch.levels[level].is_rare => MIN_RARE_SHARE,
            Some(level) if !is_listed && !widens && is_next(level) => MIN_NARROW_SHARE,
            _ if lower.is_some() => MIN_FURTHER_SHARE,
            _ => MIN_SHARE,
        };
        let gains = |cost: f64| instead - cost >= share * instead && pays(instead - cost);
        let next = index.checked_sub(1).filter(|_| !widens && !is_listed);
        if next.is_none_or(|next| gains(price(next))) && gains(price(index)) {
            kept.insert(0, (target, baseline - price(index)));
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use tailor_model::arch::x86::X86_64;

    use super::*;

    fn leaf(index: usize, work: f64) -> Region {
        let promise = Some("it vectorizes".to_owned());
        Region { index: Some(index), size: 10.0, work, promise, ..Region::default() }
    }

    fn around(index: Option<usize>, own_size: f64, inner: Vec<Region>) -> Region {
        let size = own_size + inner.iter().map(|region| region.size).sum::<f64>();
        Region { index, size, work: 1e6, inner, ..Region::default() }
    }

    fn chosen(function: &Region, gains: impl Fn(Option<usize>) -> bool) -> Vec<Option<usize>> {
        let found = function.choose(&mut |region| gains(region.index).then_some(()));
        found.into_iter().map(|(region, ())| region.index).collect()
    }

    #[test]
    fn a_tight_nest_is_one_unit_and_set_up_is_left_out() {
        let nest = |padding| around(None, 5.0, vec![around(Some(0), padding, vec![leaf(1, 1e3)])]);
        assert_eq!(chosen(&nest(10.0), |_| true), [Some(0)]);
        assert_eq!(chosen(&nest(100.0), |_| true), [Some(1)]);
        let rows = around(Some(1), 70.0, vec![leaf(2, 1e3)]);
        let planes = around(None, 5.0, vec![around(Some(0), 70.0, vec![rows])]);
        assert_eq!(chosen(&planes, |_| true), [Some(1)]);
    }

    #[test]
    fn a_loop_that_calls_is_not_copied_for_the_loop_in_it() {
        let outer = Region { has_call: true, ..around(Some(0), 5.0, vec![leaf(1, 1e3)]) };
        assert_eq!(chosen(&around(None, 5.0, vec![outer]), |_| true), [Some(1)]);
    }

    #[test]
    fn a_short_loop_takes_what_is_around_it_along() {
        let nest = around(None, 5.0, vec![around(Some(0), 100.0, vec![leaf(1, 80.0)])]);
        assert_eq!(chosen(&nest, |_| true), [Some(0)]);
        assert_eq!(chosen(&around(None, 5.0, vec![leaf(0, 80.0)]), |_| true), [None]);
        assert_eq!(chosen(&around(None, 500.0, vec![leaf(0, 80.0)]), |_| true), [Some(0)]);
    }

    #[test]
    fn a_tied_loop_is_cloned_only_with_what_is_around_it() {
        let nest = |padding| {
            let tied = Region { is_tied: true, ..leaf(1, 1e3) };
            around(None, 5.0, vec![around(Some(0), padding, vec![tied])])
        };
        assert_eq!(chosen(&nest(200.0), |_| true), [Some(0)]);
        assert_eq!(chosen(&nest(900.0), |_| true), []);
    }

    #[test]
    fn an_obstacle_costs_only_the_loop_that_holds_it() {
        let obstacle = Some("it holds inline assembly");
        let loops = vec![Region { obstacle, ..leaf(1, 1e3) }, leaf(2, 1e3)];
        let outer = Region { obstacle, ..around(Some(0), 5.0, loops) };
        let function = Region { obstacle, ..around(None, 5.0, vec![outer]) };
        assert_eq!(chosen(&function, |_| true), [Some(2)]);
        assert_eq!(function.hindered().iter().map(|at| at.index).collect::<Vec<_>>(), [Some(1)]);
    }

    #[test]
    fn the_loops_of_a_nest_that_fails_are_tried_alone() {
        let outer = around(Some(0), 5.0, vec![leaf(1, 1e3), leaf(2, 1e3)]);
        assert_eq!(chosen(&around(None, 5.0, vec![outer]), |index| index == Some(2)), [Some(2)]);
    }

    /// The levels that stay, and those that were priced, for costs of v2, v3, v4 and v4x against 100.
    fn levels(costs: [f64; 4]) -> (Vec<usize>, Vec<usize>) {
        let targets: Vec<_> = (1..=4).rev().map(|level| Target::of_level(&X86_64, level)).collect();
        let mut asked = Vec::new();
        let price = |target: &Target| {
            asked.extend(target.level);
            costs[target.level.unwrap() - 1]
        };
        let kept = keep(&X86_64, &targets, false, 100.0, price, |_| true);
        asked.sort_unstable();
        (kept.iter().filter_map(|(target, _)| target.level).collect(), asked)
    }

    #[test]
    fn the_fewest_levels_hold_the_gain() {
        assert_eq!(levels([100.0, 99.0, 99.0, 98.0]), (vec![], vec![2, 4]));
        assert_eq!(levels([90.0, 60.0, 59.0, 58.0]), (vec![2], vec![2, 4]));
        assert_eq!(levels([70.0, 50.0, 50.0, 25.0]), (vec![4, 2], vec![1, 2, 3, 4]));
        assert_eq!(levels([20.0, 20.0, 20.0, 20.0]), (vec![1], vec![1, 2, 4]));
        assert_eq!(levels([100.0, 100.0, 40.0, 39.0]), (vec![3], vec![2, 3, 4]));
        assert_eq!(levels([100.0, 120.0, 130.0, 50.0]), (vec![4], vec![2, 3, 4]));
    }
}
