pub fn numbers(text: &str) -> Vec<u32> {
    let digits = regex::Regex::new(r"\d+").unwrap();
    digits.find_iter(text).map(|found| found.as_str().parse().unwrap()).collect()
}
