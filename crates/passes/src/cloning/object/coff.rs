//! The records in COFF, for which LLVM's back end writes no function's address and size.

use tailor_llvm::{Builder, Function, Linkage, Module, Opcode};
use tailor_model::ir::names;
use tailor_model::record::{Record, SECTION};
use tailor_model::target::DEFAULT;

use super::records::{ADDRESS_AND_SIZE, symbol};
use crate::ir;

/// Makes a variable of each record, and moves its function to where its size shows.
pub fn place_records(module: Module) {
    for function in module.definitions() {
        let Some(node) = function.metadata(ADDRESS_AND_SIZE) else { continue };
        function.set_metadata(ADDRESS_AND_SIZE, None);
        let mut section = names::COFF_TARGETS;
        for pair in node.operands().chunks(2).filter(|_| ir::is_emitted(*function)) {
            let bytes = pair[1].operands().pop().and_then(|it| it.as_value()?.as_bytes());
            let Some(fields) = bytes.filter(|_| pair[0].as_text().as_deref() == Some(SECTION))
            else {
                continue;
            };
            let after_address = [&[0; 4], &fields[..]].concat();
            let read = Record::decode_section(&[&[0; 8], &after_address[..]].concat());
            let is_fallback = read.is_ok_and(|all| all.iter().all(|it| it.0.target == DEFAULT));
            if !is_fallback || section.text == names::COFF_TARGETS.text {
                section = if is_fallback { names::COFF_FALLBACKS } else { names::COFF_CLONES };
            }
            add_record(function, &after_address);
        }
        if function.section().is_none() {
            function.set_section(&named_for(function, section.text));
        }
    }
}

/// MinGW's linkers find a group's unwind data by what follows the `$` in the name of its code.
fn named_for(function: Function, section: &str) -> String {
    if function.has_comdat() {
        format!("{section}${}", symbol(function))
    } else {
        section.to_owned()
    }
}

fn add_record(function: Function, after_address: &[u8]) {
    let (module, word) = (function.module(), function.module().int(64));
    let first = function.insts().next().expect("a definition has a body");
    let address = Builder::before(first).cast(Opcode::LLVMPtrToInt, function.into(), word);
    let pack =
        |bytes: &[u8]| word.constant(bytes.iter().rfold(0, |all, &it| all << 8 | u64::from(it)));
    let words: Vec<_> = [address].into_iter().chain(after_address.chunks(8).map(pack)).collect();
    let record = module.add_variable(names::COFF_RECORD.text, module.array(word, &words), true);
    record.set_linkage(Linkage::LLVMPrivateLinkage);
    record.set_alignment(8);
    record.set_section(&named_for(function, names::COFF_RECORDS.text));
    if function.has_comdat() {
        record.join_comdat_of(*function);
    }
    module.keep(&[record]);
}
