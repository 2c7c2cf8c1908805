//! What a builtin needs, in clang's notation: `,` is "and", `|` is a looser "or", and
//! parentheses group.

/// The sets of features, any one of which meets the requirement.
pub fn alternatives(requirement: &str) -> Vec<Vec<&str>> {
    split(requirement, '|').into_iter().flat_map(conjunction).collect()
}

/// Whether the features for which `has` holds meet the requirement.
pub fn is_met(requirement: &str, has: impl Fn(&str) -> bool) -> bool {
    alternatives(requirement).iter().any(|set| set.iter().all(|name| has(name)))
}

fn conjunction(text: &str) -> Vec<Vec<&str>> {
    split(text, ',').into_iter().fold(vec![Vec::new()], |sets, term| {
        let choices = match term.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            Some(group) => alternatives(group),
            None if term.is_empty() => return sets,
            None => vec![vec![term]],
        };
        let extended =
            |set: &Vec<_>| choices.iter().map(|more| [&set[..], more].concat()).collect::<Vec<_>>();
        sets.iter().flat_map(extended).collect()
    })
}

/// Splits at the separators outside parentheses.
fn split(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let is_cut = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == separator && depth == 0
    };
    text.split(is_cut).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_multiply_out() {
        assert_eq!(alternatives("a,b|c"), [vec!["a", "b"], vec!["c"]]);
        assert_eq!(alternatives("(a|b),c"), [["a", "c"], ["b", "c"]]);
        assert!(is_met("", |_| false));
        assert!(is_met("(a,b)|c", |name| name == "c"));
        assert!(!is_met("(a,b)|c", |name| name == "a"));
    }
}
