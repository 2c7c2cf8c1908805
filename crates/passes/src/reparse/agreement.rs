//! Which copies agree with their originals, and which must.

use std::collections::HashMap;

use tailor_llvm::{Function, Global, Module, Slot, Type, Value};

use crate::abi;
use crate::arch::Machine;
use crate::ir::{self};

/// Pairs each copy's name with its original's.
///
/// LLVM numbers the local names that repeat, with one counter for all, so equal numbers at two
/// levels mean nothing. Such variables pair by their order; such functions stay unpaired.
pub fn pair_names(
    original_variables: &[String],
    copies: Vec<String>,
) -> Vec<(Option<String>, String)> {
    fn stem(name: &str) -> Option<&str> {
        name.rsplit_once('.')
            .filter(|(_, number)| number.parse::<u32>().is_ok())
            .map(|(stem, _)| stem)
    }
    fn by_stem(names: &[String]) -> HashMap<&str, Vec<&String>> {
        let mut groups: HashMap<_, Vec<_>> = HashMap::new();
        names.iter().for_each(|name| groups.entry(stem(name)).or_default().push(name));
        groups.into_iter().filter_map(|(stem, group)| Some((stem?, group))).collect()
    }
    let originals = by_stem(original_variables);
    let mut paired = HashMap::new();
    for (stem, group) in by_stem(&copies) {
        let counterpart =
            originals.get(stem).filter(|counterpart| counterpart.len() == group.len());
        paired.extend(group.into_iter().zip(counterpart.into_iter().flatten().copied()));
    }
    let original = |name: &String| {
        if stem(name).is_some() { paired.get(name).copied().cloned() } else { Some(name.clone()) }
    };
    copies.iter().map(|name| (original(name), name.clone())).collect()
}

/// Whether the program is wrong unless this symbol is one thing at every level.
pub fn is_shared(symbol: Global) -> bool {
    let is_mutable = symbol.is_variable() && !symbol.is_constant_variable();
    // A table of labels belongs to one copy of a function, and nothing else can use it.
    let holds_labels = symbol.initializer().is_some_and(holds_label);
    !holds_labels && (is_mutable || !symbol.is_discardable())
}

fn holds_label(constant: Value) -> bool {
    constant.is_block_address()
        || (constant.as_global().is_none() && constant.operands().any(holds_label))
}

pub struct Agreement<'m> {
    module: Module<'m>,
    /// The original of each copy that agrees with it.
    pub originals: HashMap<Global<'m>, Global<'m>>,
    /// What differs, for each copy that does not.
    pub differences: HashMap<Global<'m>, String>,
}

impl<'m> Agreement<'m> {
    /// `pairs` holds each copy and its original.
    pub fn of(machine: &Machine, module: Module<'m>, pairs: &[(Global<'m>, Global<'m>)]) -> Self {
        let mut found = Self { module, originals: HashMap::new(), differences: HashMap::new() };
        for &(copy, original) in pairs {
            match found.difference_in_shape(machine, copy, original) {
                Some(difference) => drop(found.differences.insert(copy, difference)),
                None => drop(found.originals.insert(copy, original)),
            }
        }
        // Initial values name other symbols, so a difference spreads to whatever points at it.
        loop {
            let differs = |(copy, original): &&(Global<'m>, Global<'m>)| {
                let values = copy.initializer().zip(original.initializer());
                found.originals.contains_key(copy)
                    && values.is_some_and(|(copy, original)| !found.is_equal(copy, original))
            };
            let differing: Vec<_> = pairs.iter().filter(differs).collect();
            if differing.is_empty() {
                return found;
            }
            for (copy, _) in differing {
                found.originals.remove(copy);
                found.differences.insert(*copy, "has another initial value".to_owned());
            }
        }
    }

    fn difference_in_shape(
        &self,
        machine: &Machine,
        copy: Global<'m>,
        original: Global<'m>,
    ) -> Option<String> {
        let (ty, own_ty) = (copy.value_type(), original.value_type());
        if let Some((copy, original)) = copy.as_function().zip(original.as_function()) {
            return if !self.is_same_signature(copy, original) {
                Some("has another signature".to_owned())
            } else {
                abi::is_wide(machine, self.module, ty)
                    .then(|| "passes wide vectors in other registers".to_owned())
            };
        }
        let bytes = |ty| self.module.bits_of(ty).unwrap_or(0) / 8;
        if !original.is_variable() {
            // An alias or an ifunc, whose copy only declares it.
            (!copy.is_declaration()).then(|| "is another kind of symbol".to_owned())
        } else if ir::is_emitted(copy) && !ir::is_emitted(original) {
            Some("is defined only".to_owned())
        } else if bytes(ty) != bytes(own_ty) {
            Some(format!("has {} bytes instead of {}", bytes(ty), bytes(own_ty)))
        } else if copy.alignment() != original.alignment() {
            Some(format!(
                "is aligned to {} bytes instead of {}",
                copy.alignment(),
                original.alignment()
            ))
        } else if copy.is_constant_variable() != original.is_constant_variable()
            || !self.is_same_type(ty, own_ty)
        {
            Some("has another layout".to_owned())
        } else {
            None
        }
    }

    fn is_same_signature(&self, left: Function<'m>, right: Function<'m>) -> bool {
        let slots = Slot::of_signature(left.parameters().len());
        let is_same_slot = |slot| {
            let both =
                |name| (left.attributes_of(slot).get(name), right.attributes_of(slot).get(name));
            let is_same_pointee = |name| match both(name) {
                (Some(left), Some(right)) => left
                    .type_value()
                    .zip(right.type_value())
                    .is_some_and(|(left, right)| self.is_same_type(left, right)),
                (left, right) => left == right,
            };
            // A reference tells the size and alignment of what it refers to, if that is complete.
            let is_same_number =
                |name| !matches!(both(name), (Some(left), Some(right)) if left != right);
            ["byval", "sret"].into_iter().all(is_same_pointee)
                && ["dereferenceable", "align"].into_iter().all(is_same_number)
        };
        left.signature() == right.signature() && { slots }.all(is_same_slot)
    }

    /// Linking keeps two structures of one layout apart if their names differ.
    fn is_same_type(&self, left: Type<'m>, right: Type<'m>) -> bool {
        if left == right {
            return true;
        }
        let (own, other) = (left.parts(), right.parts());
        left.kind() == right.kind()
            && self.module.bits_of(left) == self.module.bits_of(right)
            && own.len() == other.len()
            && own.into_iter().zip(other).all(|(left, right)| self.is_same_type(left, right))
    }

    fn is_equal(&self, copy: Value<'m>, original: Value<'m>) -> bool {
        if copy == original {
            return true;
        }
        if copy.ty().is_pointer() && original.ty().is_pointer() {
            let [(copy, offset), (original, own_offset)] =
                [copy, original].map(|pointer| self.module.base_and_offset(pointer));
            return offset == own_offset
                && copy
                    .as_global()
                    .zip(original.as_global())
                    .is_some_and(|(copy, original)| self.is_same_symbol(copy, original));
        }
        // Two plain numbers of one type are equal only if they are the same object.
        let has_parts = copy.operand_count() > 0 || copy.ty() != original.ty();
        has_parts
            && copy.is_same_form(original)
            && copy.operand_count() == original.operand_count()
            && copy
                .operands()
                .zip(original.operands())
                .all(|(copy, original)| self.is_equal(copy, original))
    }

    fn is_same_symbol(&self, copy: Global<'m>, original: Global<'m>) -> bool {
        let values = copy
            .initializer()
            .zip(original.initializer())
            .filter(|_| copy.is_literal() && original.is_literal());
        copy == original
            || self.originals.get(&copy) == Some(&original)
            || values.is_some_and(|(copy, original)| copy == original)
    }
}
