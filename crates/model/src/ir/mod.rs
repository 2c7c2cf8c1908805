//! What tailor writes into IR. [`names`] lists every name, with the kind of thing that it names and
//! the type of its value, so that a writer and a reader cannot disagree.

pub mod names;
mod request;
mod routine;
mod spelling;
pub mod text;

use std::marker::PhantomData;

pub use request::{Need, Request};
pub use routine::Routine;
pub use spelling::Spelled;

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident;)*) => {$(
        $(#[$doc])*
        pub struct $kind<T = ()> {
            pub text: &'static str,
            value: PhantomData<T>,
        }

        impl<T> $kind<T> {
            const fn new(text: &'static str) -> Self {
                Self { text, value: PhantomData }
            }
        }

        impl<T> Copy for $kind<T> {}

        impl<T> Clone for $kind<T> {
            fn clone(&self) -> Self {
                *self
            }
        }
    )*};
}

kinds! {
    /// A string attribute of a function or a call, whose value spells a `T`.
    Fact;
    /// A kind of metadata on a function or an instruction.
    Attachment;
    /// Named metadata, which a module has or lacks.
    ModuleFlag;
    /// One function or variable.
    Symbol;
    /// The start of many symbols, whose rest spells a `T`.
    Prefix;
    Section;
}

impl<T> Fact<T> {
    /// The same name, for a list of facts whose values do not matter.
    pub const fn any(self) -> Fact {
        Fact::new(self.text)
    }

    /// The function that the front end calls to state this fact, where an annotation comes too late.
    pub fn symbol(self) -> String {
        self.text.replacen(names::ANNOTATION, names::STATE_FACT.text, 1)
    }
}

impl<T: Spelled> Fact<T> {
    /// The annotation by which the front end states this fact about a function.
    pub fn annotation(self, value: &T) -> String {
        format!("{}={}", self.text, value.spell())
    }

    /// What a function's annotations state. Several values of one fact are joined by commas.
    pub fn in_annotations(self, annotations: &[String]) -> Option<T> {
        let stated = annotations.iter().filter_map(|annotation| split_annotation(annotation));
        let values =
            stated.filter(|(name, _)| *name == self.text).map(|(_, value)| value.to_owned());
        T::read(&values.reduce(|all, next| crate::joined(&all, &next))?).ok()
    }
}

/// The name and value of the fact that an annotation states, if it is one of tailor's.
pub fn split_annotation(annotation: &str) -> Option<(&str, &str)> {
    let is_ours = annotation.starts_with(names::ANNOTATION);
    is_ours.then(|| annotation.split_once('=').unwrap_or((annotation, "")))
}

/// The name of the fact that a call of this function states. It undoes [`Fact::symbol`].
pub fn fact_of_symbol(symbol: &str) -> Option<String> {
    Some([names::ANNOTATION, symbol.strip_prefix(names::STATE_FACT.text)?].concat())
}

impl<T: Spelled> Prefix<T> {
    pub fn symbol(self, rest: &T) -> String {
        [self.text, &rest.spell()].concat()
    }

    pub fn read(self, symbol: &str) -> Option<T> {
        T::read(symbol.strip_prefix(self.text)?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::function_options::Origin;

    #[test]
    fn no_name_has_two_meanings() {
        let texts: std::collections::BTreeSet<_> = names::ALL.iter().map(|row| row.1).collect();
        assert_eq!(texts.len(), names::ALL.len());
    }

    #[test]
    fn annotations_read_back_and_lists_add_up() {
        let stated = [
            names::OWN_SETTINGS.annotation(&"O3".into()),
            names::GIVEN_TARGET.annotation(&Origin::Header),
            "somebody else's".to_owned(),
            names::GIVEN_TARGET.annotation(&Origin::File),
            names::OWN_SETTINGS.annotation(&"wrapv".into()),
        ];
        assert_eq!(names::OWN_SETTINGS.in_annotations(&stated).as_deref(), Some("O3,wrapv"));
        assert_eq!(names::GIVEN_TARGET.in_annotations(&stated), Some(Origin::Header));
        assert_eq!(names::CLONE.in_annotations(&stated), None);
        assert_eq!(fact_of_symbol(&names::WRAPPER.symbol()).as_deref(), Some(names::WRAPPER.text));
    }
}
